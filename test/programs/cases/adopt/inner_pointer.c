// A pointer into the middle of a block has no size that the C library could give.
// options: --auto
// flags: -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: warning
// warns: the extent of 'u' is unknown
#include "case.h"
int main(void) {
  double *block = filled(6500, 1), *u = block + 100, *v = filled(6400, 2);
  float *up = (float *)calloc(80, sizeof *up);
  for (int t = 0; t < 12; t++)
    for (int i = 0; i < 80; i++)
      for (int j = 0; j < 80; j++)
        v[i * 80 + j] += u[(int)up[i] * 80 + (int)up[j]];
  show("v", v, 6400);
}
