// Every standard container, with lengths in the bounds and in the body.
// flags: -std=c++20
// expect: launches>=8
#include "case.h"
#include <array>
#include <memory>
#include <span>
#include <valarray>
#include <vector>
static double edges(std::span<const double> s, std::size_t i) { return s[i] + s.front() + s.back() / s.size(); }
int main() {
  const int n = 300;
  std::vector<double> v(n);
  std::valarray<double> a(1.5, n);
  std::array<double, n> fixed;
  std::array<std::array<double, 20>, 15> square;
  std::shared_ptr<double[]> shared(new double[n]);
  std::vector<std::array<double, 3>> triples(100);
  fill(v.data(), n, 1), fill(fixed.data(), n, 2), fill(&square[0][0], n, 3), fill(shared.get(), n, 4);
  fill(&triples[0][0], n, 5);
  std::span<double> middle = std::span(v).subspan(100, 50);
#pragma looplift offload
  {
    for (std::size_t i = 1; i < a.size(); ++i)
      a[i] += v[i - 1] / v.size() + fixed[i] * fixed.size();
    for (std::size_t i = 0; i < square.size(); ++i)
      for (std::size_t j = 1; j < square[0].size(); ++j)
        square[i][j] += shared[i * 20 + j - 1];
    for (std::size_t i = 0; i != middle.size(); ++i)
      middle[i] *= 2;
    for (std::size_t i = 0; i < v.size(); ++i)
      fixed[i] = edges(v, i);
    for (auto &triple : triples)
      for (double &x : triple)
        x += 1;
    for (int i = 0; i < n; ++i)
      shared.get()[i] += *(v.begin() + i) + v.data()[n - 1 - i];
    const std::span<double> tail = std::span(v).last(40);
    for (std::size_t i = 0; i < tail.size(); ++i)
      tail[i] = a[i];
    for (int i = 1; i < n - 1; ++i)
      for (int d : {-1, 1})
        a[i] += d * shared[i];
  }
  show("v", v.data(), n), show("a", &a[0], n), show("fixed", fixed.data(), n);
  show("square", &square[0][0], n), show("shared", shared.get(), n), show("triples", &triples[0][0], n);
}
