// But for a flag, the section of `ice` would cover stdout's buffer.
// expect: launches>=1
#include "case.h"
int main(void) {
  int n = 400, polar = 100;
  double *u = filled(n, 1);
  int *is_polar = malloc(n * sizeof *is_polar);
  double *ice = filled(polar, 2);
  for (int i = 0; i < n; i++) is_polar[i] = i < polar;
  printf("start\n");
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++) {
      u[i] *= 0.9;
      if (is_polar[i]) ice[i] += u[i];
    }
    printf("step %d\n", t);
  }
  show("ice", ice, polar);
  free(u), free(is_polar), free(ice);
}
