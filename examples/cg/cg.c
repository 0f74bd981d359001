// Solves Poisson's equation on a square by conjugate gradients.
//
//   looplift run cg.c algebra.c --args='[SIZE [ITERATIONS]]'
#include "algebra.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1000;
  const int most = argc > 2 ? atoi(argv[2]) : 200;
  if (n < 3 || n > 40000) {
    fprintf(stderr, "usage: cg [SIZE from 3 to 40000 [ITERATIONS]]\n");
    return 2;
  }
  const int count = n * n;
  double *x = calloc(count, sizeof *x), *r = calloc(count, sizeof *r);
  double *p = calloc(count, sizeof *p), *q = calloc(count, sizeof *q);
  if (!x || !r || !p || !q) {
    fprintf(stderr, "cg: out of memory\n");
    return 1;
  }
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      p[i * n + j] = r[i * n + j] = 1.0 / count;

  double rho = dot(count, r, r);
  const double enough = 1e-16 * rho;
  int k = 0;
#pragma looplift offload
  for (; k < most && rho > enough; k++) {
    apply(n, p, q);
    const double alpha = rho / dot(count, p, q);
    axpy(count, alpha, p, x);
    axpy(count, -alpha, q, r);
    const double next = dot(count, r, r);
    xpay(count, r, next / rho, p);
    rho = next;
  }
  printf("%d iterations: residual %.4g, centre %.6g\n", k, sqrt(rho),
         x[n / 2 * n + n / 2]);
  free(x), free(r), free(p), free(q);
}
