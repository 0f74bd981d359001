// One counter over a whole grid, taken apart by division, and a neighbour that data chooses.
// expect: launches>=3
#include "case.h"
static void sweep(int w, int h, const double *in, double *out, double *up) {
#pragma looplift offload
  {
    for (int p = 0; p < w * h; p++) {
      const int x = p % w, y = p / w;
      if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
        continue;
      out[p] = in[p - w] + in[p + w] + in[p - 1] + in[p + 1];
    }
    for (int p = 0; p < w * h; p++) {
      const int x = p % w, y = p / w;
      if (y > 0)
        out[y * w + x] += in[(y - 1) * w + x];
    }
    for (int i = 1; i < w * h - 1; i++) {
      const int from = in[i] > 1.5 ? i - 1 : i + 1;
      up[i] = out[from];
    }
  }
}
int main(void) {
  double *in = filled(300, 1), *out = filled(300, 2), *up = filled(300, 3);
  sweep(20, 15, in, out, up);
  show("out", out, 300), show("up", up, 300);
}
