// Kernels write the elements that give later kernels, and the host, their bounds and offsets.
// expect: launches>=18
#include "case.h"
static int table[4000];
static void shift(double *v, const double *u, const int *by) {
  for (int j = 0; j < 100; j++)
    v[j + by[3]] = u[j + by[5]];
}
int main(void) {
  double *u = filled(4000, 1), *v = filled(4000, 2);
  int *ends = calloc(4000, sizeof *ends);
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    for (int i = 0; i < 4000; i++)
      ends[i] += i * 50, table[i] += i;
    for (int j = 0; j < ends[2]; j++)
      v[j] *= 2;
    for (int j = table[10]; j < table[200]; j++)
      u[j] += 1;
    shift(v, u, ends);
    printf("%d\n", table[t]);
  }
  show("u", u, 4000), show("v", v, 4000);
}
