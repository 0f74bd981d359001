#include <stdio.h>

int main(void) {
  double a[4] = {1, 2, 3, 4};
#pragma looplift offload
  for (int i = 0; i < 4; i++)
    a[i] *= 2;
  printf("last=%.1f\n", a[3]);
}
