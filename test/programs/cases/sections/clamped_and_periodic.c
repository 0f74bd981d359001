// Clamped and periodic neighbours reach exactly the whole array.
// expect: launches>=4
#include "guarded.h"
#define MIN(a, b) ((a) < (b) ? (a) : (b))
static void edges(int n, const double *in, double *out) {
#pragma looplift offload
  {
    for (int i = 0; i < n; i++) {
      int left = i == 0 ? 0 : i - 1;
      out[i] = in[left] - 2 * in[MIN(i + 2, n - 1)];
    }
    for (int i = 0; i < n; i++)
      out[i] += in[(i + 1) % n] * in[(i + n - 1) % n];
  }
}
int main(void) {
  for (enum edge edge = GUARD_BEFORE; edge <= GUARD_AFTER; edge++)
    for (int n = 1; n <= 3000; n += 2999) {
      double *in = guarded(n, 1, edge), *out = guarded(n, 2, edge);
      edges(n, in, out), show("out", out, n);
    }
}
