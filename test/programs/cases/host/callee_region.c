// A callee has a region of its own, over less, all, and more of the array than the caller has mapped.
// expect: launches>=4
#include "case.h"
static void damp(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    a[i] *= 0.9;
}
int main(void) {
  int n = 3000;
  double *a = filled(n + 200, 1);
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 100; i < n; i++)
      a[i] += t + 1;
    damp(500, a + 700);
    damp(n - 100, a + 100);
    damp(n + 200, a);
    damp(300, a + n - 100);
  }
  show("a", a, n + 200);
}
