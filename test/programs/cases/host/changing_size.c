// The range grows and moves inside the region, so what it is on entry says too little.
// expect: launches>=4
#include "guarded.h"
static void spread(int first, int n, double *a) {
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    for (int i = first; i < n; i++)
      a[i] = 0.5 * a[i] + t;
    n *= 2;
    first -= 100;
  }
  printf("%d %d\n", first, n);
}
int main(void) {
  double *a = guarded(4000, 1, GUARD_AFTER), *b = guarded(4000, 2, GUARD_BEFORE);
  spread(300, 500, a), show("a", a, 4000);
  spread(300, 500, b), show("b", b, 4000);
}
