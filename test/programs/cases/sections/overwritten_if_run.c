// An array that would be written in full keeps its values when the write does not happen.
// expect: launches>=3
#include "case.h"
static void copy(int steps, int m, int skip, int n, double *in, double *out) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++)
      in[i] += 1;
    if (skip)
      break;
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        out[i] = in[i] + j;
  }
}
int main(void) {
  double *in = filled(3000, 1), *out = filled(3000, 2);
  copy(0, 2, 0, 3000, in, out), show("no steps", out, 3000);
  copy(1, 0, 0, 3000, in, out), show("empty inner loop", out, 3000);
  copy(1, 2, 1, 3000, in, out), show("skipped", out, 3000);
  copy(1, 2, 0, 3000, in, out), show("written", out, 3000);
}
