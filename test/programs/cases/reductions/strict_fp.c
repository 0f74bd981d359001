// --strict-fp keeps the order of a floating-point sum, to the last bit.
// options: --strict-fp
// flags: -ffp-contract=off
// tolerance: 0
// expect: launches>=1
#include "case.h"
int main(void) {
  int n = 30000;
  double *a = filled(n, 1);
  float total = 0;
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      a[i] = a[i] * a[i] + 0.1;
    for (int i = 0; i < n; i++)
      total += (float)a[i];
  }
  printf("%.9g\n", total);
}
