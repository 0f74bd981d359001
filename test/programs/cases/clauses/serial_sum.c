// A serial loop keeps the order of its sum, which here decides the result.
// expect: launches>=1
// tolerance: 0
#include "case.h"
int main(void) {
  int n = 6000;
  double *a = filled(n, 1), total = 1e16;
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      a[i] *= 0.25;
#pragma looplift serial
    for (int i = 0; i < n; i++)
      total += a[i];
  }
  printf("%.17g\n", total);
  show("a", a, n);
}
