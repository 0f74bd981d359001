// Flags, && and ||. A flag that is never set keeps its value, even one other than 0 and 1.
// expect: launches>=3
#include "case.h"
#include <stdbool.h>
static void survey(int n, const double *a, double limit) {
  int flag = 0, odd_flag = 7, all = 1, any = 0, mask = 0x100;
  bool clean = true;
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    if (a[i] > limit)
      flag = 1;
    if (a[i] > limit)
      odd_flag = 1;
    if (a[i] > limit)
      clean = false;
    all = all && a[i] <= limit;
    any = any || a[i] > limit;
    mask |= a[i] > limit ? 1 << i % 4 : 0;
  }
  printf("%d %d %d %d %d %d\n", flag, odd_flag, clean, all, any, mask);
}
int main(void) {
  double *a = filled(4000, 1);
  survey(4000, a, 5);
  a[1234] = 6, survey(4000, a, 5);
  survey(4000, a, 0);
}
