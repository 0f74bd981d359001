#include "kernels.h"

void step(double *a, int n) {
  scale(a, n);
#pragma looplift offload
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
