// A called function has a region of its own, which maps nothing anew when it runs inside another.
// expect: launches>=22 to_device<=2*2*5000*8 from_device<=2*2*5000*8
#include "case.h"
static void sweep(int n, double *a, double *b) {
  a[7] += 1;
#pragma looplift offload
  {
    for (int i = 1; i < n - 1; i++)
      b[i] = 0.5 * (a[i - 1] + a[i + 1]);
    b[9] = -b[9];
    for (int i = 1; i < n - 1; i++)
      a[i] = b[i];
  }
  printf("%.15g\n", a[8]);
}
int main(void) {
  double *a = filled(5000, 1), *b = filled(5000, 2);
  sweep(5000, a, b);
#pragma looplift offload
  for (int t = 0; t < 10; t++)
    sweep(5000, a, b);
  show("a", a, 5000), show("b", b, 5000);
}
