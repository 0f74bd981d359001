// A function returns from inside a nest, with values of the iteration that it has found.
// expect: launches>=20 to_device<=3600*8+10*64 from_device<=3600*8+10*64
#include "case.h"
static double first_over(int n, const double *u, double limit) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (u[i * n + j] > limit)
        return u[i * n + j] + 1000 * i + j;
  return -1;
}
int main(void) {
  double *u = filled(3600, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < 3600; i++)
      u[i] *= 1.02;
    const double found = first_over(60, u, 2.1);
    printf("%.12g\n", found);
  }
  show("u", u, 3600);
}
