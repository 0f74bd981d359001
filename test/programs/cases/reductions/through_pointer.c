// A sum behind a pointer, which in the last call points into the array being summed.
// expect: launches>=1
#include "case.h"
static void add_up(int n, const double *a, double *sum) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    *sum += a[i];
}
int main(void) {
  double *a = filled(4001, 1), sum = 2;
  add_up(4000, a, &sum), printf("%.12g\n", sum);
  add_up(0, a, NULL);
  add_up(4000, a, a + 4000), show("beside", a, 4001);
  add_up(4000, a, a + 3000), show("inside", a, 4001);
}
