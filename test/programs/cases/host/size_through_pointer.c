// A size, a coefficient and a pointer change without being named.
// expect: launches>=3
#include "case.h"
int main(void) {
  int n = 1000, *size = &n;
  double *all = filled(5000, 1), *a = all, **handle = &a, gain = 0.5, *knob = &gain;
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++)
      a[i] = gain * a[i] + 1;
    *size += 700;
    *knob += 0.25;
    *handle += 400;
  }
  show("all", all, 5000);
}
