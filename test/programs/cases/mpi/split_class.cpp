// A class with vectors that trade places, through calls, with output on the way.
// options: --mpi
// ranks: 2 3
// expect: launches>=24
#include "case.h"
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>
class Heat {
public:
  explicit Heat(int n) : n(n), u(n * n), v(n * n) { fill(u.data(), n * n, 1); }
  void step() {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        v[i * n + j] = 0.25 * (at(i - 1, j) + at(i + 1, j) + at(i, j - 1) + at(i, j + 1));
    u.swap(v);
  }
  double at(int i, int j) const { return u[i * n + j]; }
  double total() const { return std::accumulate(u.begin(), u.end(), 0.0); }
  std::vector<double> copy() const { return u; }

private:
  int n;
  std::vector<double> u, v;
};
int main() {
  Heat heat(41);
  std::vector<double> snapshot;
#pragma looplift offload
  for (int t = 0; t < 12; t++) {
    heat.step();
    if (t % 4 == 0)
      std::cout << heat.total() << " " << heat.at(20, 20) << "\n";
    if (t == 7)
      snapshot = heat.copy();
  }
  show("snapshot", snapshot.data(), 41 * 41);
}
