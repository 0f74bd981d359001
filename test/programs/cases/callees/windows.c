// Calls use windows that grow, slide and join. Each element crosses about once in each direction.
// expect: launches>=100 to_device<=60*500*8+3*500*8+8000*8 from_device<=60*500*8+8000*8
#include "case.h"
static void advance(int n, const double *old, double *next) {
  for (int i = 0; i < n; i++)
    next[i] += 0.5 * old[n - 1 - i];
}
static void scale(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] *= 1.25;
}
int main(void) {
  double *levels = filled(60 * 500, 1), *a = filled(8000, 2);
#pragma looplift offload
  for (int t = 0; t < 59; t++) {
    advance(500, levels + t * 500, levels + (t + 1) * 500);
    scale(100, a + (t % 5) * 1500);
    if (t > 30)
      scale(8000, a);
  }
  show("levels", levels, 60 * 500), show("a", a, 8000);
}
