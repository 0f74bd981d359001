#include "kernels.h"
#include <stdio.h>

void step(double *a, int n);
const char *label();

int main() {
  double a[4] = {1, 2, 3, 4};
  scale(a, 4);
  step(a, 4);
  printf("%s %g\n", label(), a[3]);
}
