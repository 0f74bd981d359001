// Host statements reach a mapped array through other names, within and beyond what the kernel uses.
// expect: launches>=4
#include "case.h"
#include <string.h>
static void advance(int n, double *a, double *probe, const double *source) {
  double *tail = a + n - 2;
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    for (int i = 1; i < n - 1; i++)
      a[i] = 0.5 * a[i] + *source;
    printf("%.15g\n", *probe);
    probe[1] = -t;
    tail[1] = tail[0];
    memcpy(a, tail - 2, 4 * sizeof *a);
    double *here = &a[50 + t];
    *here += 2;
  }
}
int main(void) {
  double *a = filled(3000, 1), other[2] = {1, 2}, source = 0.25;
  advance(3000, a, a + 1500, &source), show("inside", a, 3000);
  advance(3000, a, other, other + 1), show("apart", a, 3000);
  advance(3000, a, a + 9, a + 10), show("source inside", a, 3000);
}
