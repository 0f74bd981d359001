// Increments in the manner of BLAS, which may be negative or zero, and a shift that decides the dependence.
// expect: launches>=1
#include "case.h"
static void axpy(int n, const double *x, int incx, double *y, int incy) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    y[i * incy] = 0.999 * y[i * incy] + x[i * incx];
}
static void shift(int n, int by, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    a[i + by] = 0.5 * a[i] + 1;
}
int main(void) {
  double *x = filled(9000, 1), *y = filled(9000, 2);
  axpy(3000, x, 2, y, 3), show("forwards", y, 9000);
  axpy(3000, x + 8999, -3, y + 8999, -1), show("backwards", y, 9000);
  axpy(3000, x, 0, y, 1), show("broadcast", y, 9000);
  axpy(3000, x, 1, y, 0), show("one target", y, 9000);
  const int shifts[] = {0, 3000, 2999, 1, -1, -3000};
  for (int k = 0; k < 6; k++)
    fill(x, 9000, k), shift(3000, shifts[k], x + 3000), show("shifted", x, 9000);
}
