// A kernel that only stores runs again on the host, in the steps in which it has something to print.
// expect: launches>=20
#include "case.h"
int main(void) {
  const int n = 2000;
  double *u = filled(n, 1), *v = filled(n, 2);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < n; i++) {
      v[i] = 1.01 * u[i];
      if (v[i] > 2.17 && i < 500)
        printf("step %d: cell %d is at %.6g\n", t, i, v[i]);
    }
    for (int i = 0; i < n; i++)
      u[i] = v[i];
  }
  show("u", u, n);
}
