// Each step picks its source and its destination, in place of a swap.
// expect: launches>=5
#include "case.h"
int main(void) {
  int n = 3000;
  double *even = filled(n, 1), *odd = filled(n, 2);
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    const double *from = t % 2 ? odd : even;
    double *to = t % 2 ? even : odd;
    for (int i = 1; i < n - 1; i++)
      to[i] = 0.5 * (from[i - 1] + from[i + 1]);
  }
  show("even", even, n), show("odd", odd, n);
}
