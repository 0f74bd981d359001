// A 3-D flat index with a separate pitch and plane, either of which can be too small.
// expect: launches>=2 collapse>=3
#include "case.h"
static void sweep(int nz, int ny, int nx, long pitch, long plane, const double *in, double *out) {
#pragma looplift offload
  for (int z = 1; z < nz - 1; z++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++) {
        long at = z * plane + y * pitch + x;
        out[at] = 0.5 * out[at] + 0.1 * (in[at - plane] + in[at + plane] + in[at - pitch] + in[at + 1]) + z;
      }
}
int main(void) {
  double *in = filled(20 * 600, 1), *out = filled(20 * 600, 2);
  sweep(20, 18, 30, 30, 540, in, out), show("dense", out, 20 * 600);
  sweep(20, 18, 30, 32, 600, in, out), show("padded", out, 20 * 600);
  sweep(20, 18, 30, 32, 64, in, out), show("planes overlap", out, 20 * 600);
  sweep(20, 18, 30, 5, 600, in, out), show("rows overlap", out, 20 * 600);
  sweep(20, 18, 30, 32, -600, in + 19 * 600, out + 19 * 600), show("upside down", out, 20 * 600);
}
