// A loop that ends at the first match cannot run in parallel, and must not write beyond the match.
// expect: warning
// warns: stays on the host
#include "case.h"
static int clear_until(int n, double *a, double limit) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    if (a[i] > limit)
      return i;
    a[i] = 0;
  }
  return -1;
}
int main(void) {
  double *a = filled(5000, 1);
  printf("%d\n", clear_until(5000, a, 1.998));
  show("a", a, 5000);
}
