// One table under two names: each name reads another part of the same rows.
// expect: launches>=1
#include "case.h"
static void ends(int n, double **a, double **b, double *out) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    out[i] = a[i][0] - b[i][90];
}
int main(void) {
  double *rows[50], out[50];
  for (int i = 0; i < 50; i++)
    rows[i] = filled(100, i);
  ends(50, rows, rows, out);
  show("out", out, 50);
}
