// Generic lambdas, from outside a kernel and inside one, that name a global pointer and a global number.
// expect: launches>=2
#include "case.h"
static double *field;
static double gain;
int main(int argc, char **) {
  double *out = filled(60, 1);
  field = filled(60, 2), gain = 0.5 * argc;
  const auto scaled = [&](auto at) { return gain * field[at]; };
#pragma looplift offload
  {
    for (int i = 0; i < 60; i++)
      out[i] = scaled(i);
    for (int i = 0; i < 59; i++) {
      const auto beside = [&](auto at) { return field[at + 1] + gain; };
      out[i] += beside(i);
    }
  }
  show("out", out, 60);
}
