// Row pointers in locals, one of them derived from another. In place, rows depend on each other.
// expect: launches>=1
#include "case.h"
static void blur(int rows, int cols, int pitch, const double *in, double *out) {
#pragma looplift offload
  for (int r = 1; r < rows - 1; r++) {
    const double *middle = in + r * pitch;
    const double *above = middle - pitch, *below = &in[(r + 1) * pitch];
    double *result = out + r * pitch + 1;
    for (int c = 1; c < cols - 1; c++)
      result[c - 1] = 0.25 * (above[c] + below[c] + *(middle + c - 1) + middle[c + 1]);
  }
}
int main(void) {
  double *in = filled(90 * 64, 1), *out = filled(90 * 64, 2);
  blur(90, 60, 64, in, out), show("apart", out, 90 * 64);
  blur(90, 60, 64, in, in), show("in place", in, 90 * 64);
}
