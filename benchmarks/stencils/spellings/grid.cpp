#include "solver.h"
#include <algorithm>
#include <vector>

namespace {

template <class T> class Grid {
public:
  Grid(int n, const T *values) : n_(n), cells_(values, values + n * n * n) {}
  T &operator()(int i, int j, int k) { return cells_[(i * n_ + j) * n_ + k]; }
  T operator()(int i, int j, int k) const {
    return cells_[(i * n_ + j) * n_ + k];
  }
  int size() const { return n_; }
  void copyTo(T *values) const {
    std::copy(cells_.begin(), cells_.end(), values);
  }

private:
  int n_;
  std::vector<T> cells_;
};

double around(const Grid<double> &u, int i, int j, int k) {
  return u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
         u(i, j, k - 1) + u(i, j, k + 1);
}

struct Solver {
  Grid<double> u, next;
  double r;

  void diffuse(int steps) {
#pragma looplift offload
    for (int t = 0; t < steps; t++) {
      for (int i = 1; i < u.size() - 1; i++)
        for (int j = 1; j < u.size() - 1; j++)
          for (int k = 1; k < u.size() - 1; k++)
            next(i, j, k) = (1 - 6 * r) * u(i, j, k) + r * around(u, i, j, k);
      std::swap(u, next);
    }
  }
};

} // namespace

void solve(int n, int steps, double r, double *first, double *second) {
  Solver solver{{n, first}, {n, second}, r};
  start_solving();
  solver.diffuse(steps);
  stop_solving();
  solver.u.copyTo(first);
  solver.next.copyTo(second);
}
