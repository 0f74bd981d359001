// Three time levels rotate, for each number of steps modulo three. Each is used over another range.
// expect: launches>=15
#include "case.h"
static double *wave(int steps, int n, double *past, double *now, double *next) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 2; i < n - 2; i++)
      next[i] = 2 * now[i] - past[i] + 0.05 * (now[i - 2] - 2 * now[i] + now[i + 2]);
    double *oldest = past;
    past = now, now = next, next = oldest;
  }
  return now;
}
int main(void) {
  double *a = filled(3000, 1), *b = filled(3000, 2), *c = filled(3000, 3);
  for (int steps = 0; steps <= 5; steps++) {
    show("latest", wave(steps, 3000, a, b, c), 3000);
    show("a", a, 3000), show("b", b, 3000), show("c", c, 3000);
  }
}
