// An exception that is caught within the region does not leave it.
// expect: launches>=7
#include "case.h"
int main() {
  const int n = 3000;
  double *a = filled(n, 1);
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    try {
      for (int i = 0; i < n; i++)
        a[i] = 0.5 * a[i] + t;
      if (t == 1)
        throw a[9];
      for (int i = 0; i < n; i++)
        a[i] -= 0.25;
    } catch (double seen) {
      a[10] += 3 * seen;
    }
  }
  show("a", a, n);
}
