// An array is allocated and freed in each step, often at the same address.
// expect: launches>=6
#include "case.h"
int main(void) {
  int n = 3000;
  double *a = filled(n, 1);
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    double *noise = filled(n, t + 2);
    for (int i = 0; i < n; i++)
      noise[i] *= a[i];
    for (int i = 0; i < n; i++)
      a[i] = 0.25 * (a[i] + noise[n - 1 - i]);
    free(noise);
  }
  show("a", a, n);
}
