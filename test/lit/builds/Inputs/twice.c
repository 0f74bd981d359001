#include <stdio.h>

void twice(double *a, int n) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}

int main(void) {
  double a[4] = {1, 2, 3, 4};
  twice(a, 4);
  printf("%g at %s:%d\n", a[3], __FILE__, __LINE__);
}
