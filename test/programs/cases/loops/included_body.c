// A body that comes from a generated file, beside a branch that the preprocessor skips.
// expect: launches>=1 collapse>=2
#include "case.h"
static double in[40][40], out[40][40];
int main(void) {
  fill(&in[0][0], 1600, 1);
#pragma looplift offload
  for (int i = 1; i < 39; i++)
    for (int j = 1; j < 39; j++) {
#ifdef UNROLLED
#include "missing.inc"
#else
#include "included_body.inc"
#endif
    }
  show("out", &out[0][0], 1600);
}
