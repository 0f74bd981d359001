// break and continue that belong to a loop around the region, beside a break that belongs to a switch in it.
// expect: launches>=8
#include "case.h"
int main(void) {
  int n = 3000;
  double *a = filled(n, 1);
  for (int round = 0; round < 9; round++) {
    a[round] = -round;
#pragma looplift offload
    {
      for (int i = 0; i < n; i++)
        a[i] = 0.5 * a[i] + round;
      switch (round) {
      case 0:
        a[20] = 0;
        break;
      case 1:
        continue;
      }
      if (round == 2)
        continue;
      else if (round == 5)
        break;
      for (int i = 0; i < n; i++)
        a[i] += 1;
    }
    show("round", a, n);
  }
  show("a", a, n);
}
