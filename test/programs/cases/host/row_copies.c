// A memcpy to or from the host moves one row; one between device arrays is a kernel.
// expect: launches>=30 to_device<=2*100*100*8+10*100*8 from_device<=100*100*8+10*100*8
#include "case.h"
#include <string.h>
int main(void) {
  int n = 100;
  double *u = filled(n * n, 1), *v = malloc(n * n * sizeof *v), line[100];
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    memset(v, 0, n * n * sizeof *v);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        v[i * n + j] = 0.5 * (u[(i - 1) * n + j] + u[(i + 1) * n + j]);
    memcpy(u, v, n * n * sizeof *u);
    memcpy(line, u + (t + 1) * n, n * sizeof *u);
    printf("%.15g\n", line[t]);
    for (int j = 0; j < n; j++)
      line[j] += rand() % 3;
    memcpy(u, line, n * sizeof *u);
  }
  show("u", u, n * n);
  free(v);
}
