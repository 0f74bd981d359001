// Arrays inside objects: named directly, behind accessors, and as a table beside a pointer.
// expect: launches>=11 collapse>=2
#include "case.h"
#include <array>
#include <vector>
template <int N> class Square {
  double scale_ = 0.25;
  std::array<double, N * N> cells_;

public:
  explicit Square(int seed) { fill(cells_.data(), N * N, seed); }
  double &operator()(int i, int j) { return cells_[i * N + j]; }
  double scaled(int i, int j) const { return scale_ * cells_[i * N + j]; }
};
class Filter {
  double taps_[3] = {0.25, 0.5, 0.25};
  std::vector<double> in_ = std::vector<double>(900, 1.5);

public:
  double at(int i) const {
    double sum = 0;
    for (int k = 0; k < 3; ++k)
      sum += taps_[k] * in_[i + k - 1] * i;
    return sum;
  }
};
struct World {
  int n = 30;
  double u[30][30], v[30][30];
  int last() const { return n - 1; }
  void step() {
#pragma looplift offload
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        u[i][j] += v[last() - i][j];
  }
};
int main() {
  Square<30> a(1), b(2);
  const Filter filter;
  static World world;
  fill(&world.u[0][0], 900, 3), fill(&world.v[0][0], 900, 4);
#pragma looplift offload
  for (int t = 0; t < 5; ++t) {
    for (int i = 1; i < 29; ++i)
      for (int j = 1; j < 29; ++j)
        b(i, j) = a.scaled(i - 1, j) + a.scaled(i, j + 1) + filter.at(i * 30 + j) + world.u[i][j];
    for (int i = 1; i < 29; ++i)
      for (int j = 1; j < 29; ++j)
        a(i, j) = 0.01 * b(j, i);
    a(3, 3) += 1;
  }
  world.step();
  show("a", &a(0, 0), 900), show("b", &b(0, 0), 900), show("u", &world.u[0][0], 900);
}
