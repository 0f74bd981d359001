#include "../share.h"
#include "solver.h"

// The six neighbours at distance d.
#define SHELL(d)                                                               \
  (in[k - (d) * plane] + in[k + (d) * plane] + in[k - (d) * n] +               \
   in[k + (d) * n] + in[k - (d)] + in[k + (d)])

static void sweep(long n, const real *restrict u, real *restrict previous,
                  const real *restrict courant2) {
  long plane = n * n, strips = count_strips(9, plane * sizeof(real));
#pragma omp for collapse(2) schedule(static)
  for (long strip = 0; strip < strips; strip++)
    for (long i = 4; i < n - 4; i++) {
      struct range rows = piece(4, n - 4, strip, strips);
      for (long j = rows.first; j < rows.end; j++) {
        const real *in = &u[AT(i, j, 0)];
        const real *c2 = &courant2[AT(i, j, 0)];
        real *out = &previous[AT(i, j, 0)];
#pragma omp simd
        for (long k = 4; k < n - 4; k++) {
          real laplacian = W0 * in[k] + W1 * SHELL(1) + W2 * SHELL(2) +
                           W3 * SHELL(3) + W4 * SHELL(4);
          out[k] = 2 * in[k] - out[k] + c2[k] * laplacian;
        }
      }
    }
}

void solve(int n, int steps, real *u, real *previous, const real *courant2) {
#pragma omp parallel firstprivate(u, previous)
  for (int t = 0; t < steps; t++) {
    sweep(n, u, previous, courant2);

    real *old = u;
    u = previous;
    previous = old;
  }
}
