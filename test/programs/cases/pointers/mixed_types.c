// Arrays of other element sizes, carved from one block without a gap.
// expect: launches>=1
#include "case.h"
static void classify(int n, const double *x, float *y, short *level, unsigned char *mask) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    y[i] = (float)(x[i] * 0.5);
    level[i] = (short)(x[i] * 100);
    mask[i] = x[i] > 1.5;
  }
}
int main(void) {
  int n = 3001;
  double *x = malloc(n * (sizeof(double) + sizeof(float) + sizeof(short) + 1));
  float *y = (float *)(x + n);
  short *level = (short *)(y + n);
  unsigned char *mask = (unsigned char *)(level + n);
  fill(x, n, 1);
  classify(n, x, y, level, mask);
  for (int i = 0; i < n; i++)
    x[i] = y[i] + level[i] + 1000.0 * mask[i];
  show("all", x, n);
}
