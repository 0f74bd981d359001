#include "solver.h"
#include <algorithm>
#include <vector>

#define AT(i, j, k) (((i) * n + (j)) * n + (k))

static void diffuse(int n, int steps, double r, double *u, double *next) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          next[AT(i, j, k)] = (1 - 6 * r) * u[AT(i, j, k)] +
                              r * (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] +
                                   u[AT(i, j - 1, k)] + u[AT(i, j + 1, k)] +
                                   u[AT(i, j, k - 1)] + u[AT(i, j, k + 1)]);
    std::swap(u, next);
  }
}

void solve(int n, int steps, double r, double *first, double *second) {
  const int points = n * n * n;
  std::vector<double> u(first, first + points);
  std::vector<double> next(second, second + points);
  start_solving();
  diffuse(n, steps, r, u.data(), next.data());
  stop_solving();
  if (steps % 2 == 1)
    std::swap(u, next);
  std::copy(u.begin(), u.end(), first);
  std::copy(next.begin(), next.end(), second);
}
