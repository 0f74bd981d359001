#include "solver.h"

// The six neighbours at distance d.
#define SHELL(d)                                                               \
  (in[k - (d) * plane] + in[k + (d) * plane] + in[k - (d) * n] +               \
   in[k + (d) * n] + in[k - (d)] + in[k + (d)])

static void sweep(long n, const float *restrict u, float *restrict previous,
                  const float *restrict courant2) {
  long plane = n * n;
#pragma omp for collapse(2) schedule(static)
  for (long i = 4; i < n - 4; i++)
    for (long j = 4; j < n - 4; j++) {
      const float *in = &u[AT(i, j, 0)];
      const float *c2 = &courant2[AT(i, j, 0)];
      float *out = &previous[AT(i, j, 0)];
#pragma omp simd
      for (long k = 4; k < n - 4; k++) {
        float laplacian = W0 * in[k] + W1 * SHELL(1) + W2 * SHELL(2) +
                          W3 * SHELL(3) + W4 * SHELL(4);
        out[k] = 2 * in[k] - out[k] + c2[k] * laplacian;
      }
    }
}

void solve(int n, int steps, float *u, float *previous, const float *courant2) {
#pragma omp parallel firstprivate(u, previous)
  for (int t = 0; t < steps; t++) {
    sweep(n, u, previous, courant2);

    float *old = u;
    u = previous;
    previous = old;
  }
}
