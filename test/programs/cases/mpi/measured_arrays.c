// The size of an array is taken around its kernels, which are still split, and inside one, which then is not.
// options: --mpi
// ranks: 4 1 3
// warns: it names 'weights' with its scope, or takes its size
// expect: launches>=80 to_device<=8*60*90*8 from_device<=6*60*90*8
#include "case.h"
#include <string.h>
#define LENGTH(a) (int)(sizeof a / sizeof *a)
static double u[60][90], v[60][90], weights[500];
int main(void) {
  for (int i = 0; i < LENGTH(u); i++)
    for (int j = 0; j < LENGTH(*u); j++)
      u[i][j] = (i * 7 + j) % 13;
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    const int rows = LENGTH(u);
    for (int i = 1; i < 59; i++)
      for (int j = 1; j < 89; j++)
        v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) + rows;
    memcpy(u, v, sizeof u);
  }
#pragma looplift offload
  for (int i = 0; i < 500; i++)
    weights[i] = i + LENGTH(weights);
  printf("%.17g %.17g %g\n", u[30][45], u[15][1], weights[499]);
}
