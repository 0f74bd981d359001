// C's / and % round towards zero: -1 / 2 is 0, and -1 % 2 is not 1.
// expect: launches>=2
#include "guarded.h"
static void fold(int n, const double *coarse, double *fine, const double *three) {
#pragma looplift offload
  for (int i = -n; i <= n; i++) {
    fine[i] = coarse[i / 2] + three[i % 2];
    if (i % 2 == 1)
      fine[i] *= 2;
  }
}
int main(void) {
  for (enum edge edge = GUARD_BEFORE; edge <= GUARD_AFTER; edge++) {
    double *coarse = guarded(2001, 1, edge), *fine = guarded(4003, 2, edge), *three = guarded(3, 3, edge);
    fold(2001, coarse + 1000, fine + 2001, three + 1);
    show("fine", fine, 4003);
  }
}
