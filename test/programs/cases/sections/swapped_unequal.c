// Each pass of a filter shortens the signal, so the second buffer is shorter than the first.
// expect: launches>=1
#include "case.h"
int main(void) {
  int n = 100000, lag = 20000;
  double *a = filled(n, 1), *b = filled(n - lag, 2);
  double *in = a, *out = b;
#pragma looplift offload
  for (int pass = 1; pass <= 3; pass++) {
    for (int i = 0; i < n - pass * 20000; i++)
      out[i] = 0.5 * (in[i] + in[i + 20000]);
    double *t = in; in = out; out = t;
  }
  show("result", in, n - 3 * lag);
  free(a), free(b);
}
