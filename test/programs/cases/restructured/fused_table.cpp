// A chain through scratch vectors, whose links read different elements of one small table.
// expect: launches>=3
#include "case.h"
#include <vector>
static void smooth(std::size_t n, const std::vector<double> &in, std::vector<double> &out, const double *w) {
  std::vector<double> first(n * n), second(n * n);
#pragma looplift offload scratch(first, second)
  {
    for (std::size_t i = 0; i < n; ++i)
      for (std::size_t j = 0; j < n; ++j)
        first[i * n + j] = w[0] * in[i * n + j];
    for (std::size_t i = 1; i < n; ++i)
      for (std::size_t j = 0; j < n; ++j) {
        const double rise = first[i * n + j] - first[(i - 1) * n + j];
        second[i * n + j] = w[1] * rise;
      }
    for (std::size_t r = 1; r < n; ++r)
      for (std::size_t c = 1; c < n; ++c)
        out[r * n + c] = w[2] * second[r * n + c] + second[r * n + c - 1];
  }
}
int main() {
  const std::size_t n = 45;
  std::vector<double> in(n * n), out(n * n);
  fill(in.data(), n * n, 1);
  smooth(n, in, out, filled(3, 2));
  show("out", out.data(), n * n);
}
