// Sources and receivers that an index array places move one element each.
// expect: launches>=20 to_device<=2*20000*8+20*3*8 from_device<=2*20000*8+20*8*8
#include "case.h"
static void record(int count, const int *cell, const double *u) {
  for (int r = 0; r < count; r++)
    printf("%.15g\n", u[cell[r]]);
}
int main(void) {
  int n = 20000, sources[3] = {100, 9000, 19000}, receivers[5] = {101, 5, 9001, 18999, 100};
  double *u = filled(n, 1), *v = filled(n, 2);
#pragma looplift offload
  for (int t = 0; t < 20; t++) {
    for (int s = 0; s < 3; s++)
      u[sources[s]] += rand() % 3;
    for (int i = 1; i < n - 1; i++)
      v[i] = 0.5 * (u[i - 1] + u[i + 1]);
    double *held = u;
    u = v, v = held;
    record(5, receivers, u);
  }
  show("u", u, n), show("v", v, n);
}
