// Constant pointers to static arrays, whose addresses a compiler knows.
// expect: launches>=1
#include "case.h"
static double in[100], out[100];
static const double *const source = in;
int main() {
  double *const target = out;
  fill(in, 100, 1), fill(out, 100, 2);
#pragma looplift offload
  for (int i = 0; i < 100; ++i)
    target[i] += source[i];
  show("out", out, 100);
}
