#include "solver.h"

static double relax_row(long n, const real *restrict u, real *restrict next,
                        const real *restrict f) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (long j = 1; j < n - 1; j++) {
    real value =
        (real)0.25 * (u[j - n] + u[j + n] + u[j - 1] + u[j + 1] + f[j]);
    real change = value - u[j];
    next[j] = value;
    sum += change * change;
  }
  return sum;
}

void solve(int n, int steps, real *u, real *next, const real *f,
           double *residual) {
  for (int t = 0; t < steps; t++)
    residual[t] = 0;
#pragma omp parallel firstprivate(u, next)
  for (int t = 0; t < steps; t++) {
    double sum = 0;
#pragma omp for schedule(static) nowait
    for (long i = 1; i < n - 1; i++)
      sum += relax_row(n, &u[i * n], &next[i * n], &f[i * n]);
#pragma omp atomic
    residual[t] += sum;
#pragma omp barrier

    real *old = u;
    u = next;
    next = old;
  }
}
