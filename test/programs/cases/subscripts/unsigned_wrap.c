// Subscripts and conditions that rely on unsigned arithmetic wrapping around.
// expect: launches>=1
#include "guarded.h"
static void wrap(unsigned n, unsigned back, const double *in, double *out, double *ring) {
#pragma looplift offload
  for (unsigned i = 1; i < n; i++)
    out[i] += in[i + back];
#pragma looplift offload
  {
    for (unsigned i = 0; i < n; i++)
      out[i] += 1;
    for (unsigned i = 0; i < n; i++)
      if (i - 1 < n - 2)
        out[i] *= in[i - 1] + in[i + 1];
    for (unsigned i = 0; i < n; i++)
      ring[(unsigned char)i] = 0.5 * ring[(unsigned char)i] + in[i];
    for (unsigned i = n - 1; i < n; i--)
      out[i] -= in[i];
  }
}
int main(void) {
  for (enum edge edge = GUARD_BEFORE; edge <= GUARD_AFTER; edge++) {
    double *in = guarded(3000, 1, edge), *out = guarded(3000, 2, edge), *ring = guarded(256, 3, edge);
    wrap(3000, -1u, in, out, ring);
    wrap(0, 0, in, out, ring);
    show("out", out, 3000), show("ring", ring, 256);
  }
}
