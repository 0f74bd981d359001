// A block that a flag marks inactive has been freed.
// expect: launches>=1
#include "case.h"
static void advance(int blocks, int n, double **block, const int *active) {
#pragma looplift offload
  for (int b = 0; b < blocks; b++)
    if (active[b])
      for (int i = 0; i < n; i++) block[b][i] += b;
}
int main(void) {
  enum { BLOCKS = 12, N = 20000 };
  double *block[BLOCKS];
  int active[BLOCKS];
  for (int b = 0; b < BLOCKS; b++) block[b] = filled(N, b), active[b] = 1;
  free(block[7]), active[7] = 0;
  advance(BLOCKS, N, block, active);
  for (int b = 0; b < BLOCKS; b++)
    if (active[b]) show("block", block[b], N), free(block[b]);
}
