#include "solver.h"

static double relax_row(long n, const double *restrict u, double *restrict next,
                        const double *restrict f) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (long j = 1; j < n - 1; j++) {
    double value = 0.25 * (u[j - n] + u[j + n] + u[j - 1] + u[j + 1] + f[j]);
    double change = value - u[j];
    next[j] = value;
    sum += change * change;
  }
  return sum;
}

void solve(int n, int steps, double *u, double *next, const double *f,
           double *residual) {
  for (int t = 0; t < steps; t++) {
    double sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (long i = 1; i < n - 1; i++)
      sum += relax_row(n, &u[i * n], &next[i * n], &f[i * n]);
    residual[t] = sum;

    double *old = u;
    u = next;
    next = old;
  }
}
