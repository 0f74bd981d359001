#include "solver.h"

static void sweep(long n, double r, const double *restrict u,
                  double *restrict next) {
  long plane = n * n;
#pragma omp for collapse(2) schedule(static)
  for (long i = 1; i < n - 1; i++)
    for (long j = 1; j < n - 1; j++) {
      const double *in = &u[AT(i, j, 0)];
      double *out = &next[AT(i, j, 0)];
#pragma omp simd
      for (long k = 1; k < n - 1; k++)
        out[k] = (1 - 6 * r) * in[k] +
                 r * (in[k - plane] + in[k + plane] + in[k - n] + in[k + n] +
                      in[k - 1] + in[k + 1]);
    }
}

void solve(int n, int steps, double r, double *u, double *next) {
#pragma omp parallel firstprivate(u, next)
  for (int t = 0; t < steps; t++) {
    sweep(n, r, u, next);

    double *old = u;
    u = next;
    next = old;
  }
}
