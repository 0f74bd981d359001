#include "../share.h"
#include "solver.h"

static void sweep(long n, real r, const real *restrict u, real *restrict next) {
  long plane = n * n, strips = count_strips(3, plane * sizeof(real));
#pragma omp for collapse(2) schedule(static)
  for (long strip = 0; strip < strips; strip++)
    for (long i = 1; i < n - 1; i++) {
      struct range rows = piece(1, n - 1, strip, strips);
      for (long j = rows.first; j < rows.end; j++) {
        const real *in = &u[AT(i, j, 0)];
        real *out = &next[AT(i, j, 0)];
#pragma omp simd
        for (long k = 1; k < n - 1; k++)
          out[k] = (1 - 6 * r) * in[k] +
                   r * (in[k - plane] + in[k + plane] + in[k - n] + in[k + n] +
                        in[k - 1] + in[k + 1]);
      }
    }
}

void solve(int n, int steps, real r, real *u, real *next) {
#pragma omp parallel firstprivate(u, next)
  for (int t = 0; t < steps; t++) {
    sweep(n, r, u, next);

    real *old = u;
    u = next;
    next = old;
  }
}
