// Kernels two calls deep use global pointers, which a third function swaps.
// expect: launches>=21 to_device<=2*6000*8 from_device<=2*6000*8
#include "case.h"
static int n = 6000;
static double *u, *v;
static void exchange(double **a, double **b) {
  double *held = *a;
  *a = *b;
  *b = held;
}
static void smooth(void) {
  for (int i = 1; i < n - 1; i++)
    v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
}
static void edges(double *w) { w[0] = w[n - 2], w[n - 1] = w[1]; }
static void step(void) {
  smooth();
  edges(v);
  exchange(&u, &v);
}
int main(void) {
  u = filled(n, 1), v = filled(n, 2);
#pragma looplift offload
  for (int t = 0; t < 21; t++)
    step();
  show("u", u, n), show("v", v, n);
  step();
  show("u", u, n);
}
