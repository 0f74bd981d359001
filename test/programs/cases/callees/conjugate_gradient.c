// Helpers return their reductions, also into an array and in a loop's test. Only scalars move.
// expect: launches>=100 to_device<=4*4000*8+4096 from_device<=3*4000*8+4096
// tolerance: 1e-6
#include "case.h"
#include <math.h>
#include <string.h>
static double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
static void axpy(int n, double a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}
static void xpay(int n, const double *x, double a, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[i] + a * y[i];
}
static void apply(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = 2.5 * x[i] - (i > 0 ? x[i - 1] : 0) - (i < n - 1 ? x[i + 1] : 0);
}
int main(void) {
  const int n = 4000;
  double *x = calloc(n, sizeof *x), *r = filled(n, 1), *p = malloc(n * sizeof *p), *q = malloc(n * sizeof *q);
  double history[100];
  int k = 0;
#pragma looplift offload
  {
    memcpy(p, r, n * sizeof *p);
    double rho = dot(n, r, r);
    while (sqrt(dot(n, r, r)) > 1e-4 && k < 100) {
      apply(n, p, q);
      const double alpha = rho / dot(n, p, q);
      axpy(n, alpha, p, x), axpy(n, -alpha, q, r);
      history[k] = dot(n, r, r);
      xpay(n, r, history[k] / rho, p);
      rho = history[k++];
    }
  }
  printf("%d\n", k), show("history", history, k), show("x", x, n);
}
