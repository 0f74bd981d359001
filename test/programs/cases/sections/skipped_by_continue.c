// A 'continue' keeps the subscripts in the array, by a test in unsigned arithmetic.
// expect: launches>=2
#include "guarded.h"
static void shift(unsigned n, const double *in, double *out) {
#pragma looplift offload
  for (unsigned i = 0; i < n; i++) {
    if (i + 2 >= n)
      continue;
    out[i] = in[i + 2];
  }
}
int main(void) {
  for (enum edge edge = GUARD_BEFORE; edge <= GUARD_AFTER; edge++) {
    double *in = guarded(3000, 1, edge), *out = guarded(3000, 2, edge);
    shift(3000, in, out), show("out", out, 3000);
  }
}
