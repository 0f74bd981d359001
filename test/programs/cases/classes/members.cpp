// Members through 'this': read, reduced, used as temporaries, changed between launches, and passed to methods.
// expect: launches>=12 to_device<=2*400*8 from_device<=2*400*8
#include "case.h"
#include <algorithm>
#include <cmath>
#include <vector>
class Solver {
public:
  explicit Solver(int n) : n(n), u(n * n), next(n * n) { fill(u.data(), n * n, 1), fill(next.data(), n * n, 2); }
  void run() {
#pragma looplift offload
    for (step = 0; step < 6; ++step) {
      stats.change = 0;
      for (int i = 1; i < n - 1; ++i)
        for (int j = 1; j < this->n - 1; ++j) {
          next[index(i, j)] = this->u[index(i, j)] + dt * laplacian(i, j) + source(time);
          stats.change = std::max(stats.change, std::abs(next[index(i, j)] - u[i * n + j]));
        }
      for (int i = 0; i < n * n; ++i) {
        last = next[i] * scale;
        total += last;
      }
      time += dt;
      std::swap(u, next);
    }
    printf("%.12g %.12g %.12g %.12g\n", stats.change, total, last, time);
    show("u", u.data(), n * n);
  }

private:
  int index(int i, int j) const { return i * n + j; }
  static double source(double t) { return std::sin(t); }
  double laplacian(int i, int j) const {
    return u[index(i - 1, j)] + u[index(i + 1, j)] + u[index(i, j - 1)] + u[index(i, j + 1)] - 4 * u[index(i, j)];
  }
  static constexpr double scale = 0.5;
  int n, step = 0;
  double dt = 0.1, time = 0, total = 0, last = 0;
  struct {
    double change = 0;
  } stats;
  std::vector<double> u, next;
};
int main() { Solver(20).run(); }
