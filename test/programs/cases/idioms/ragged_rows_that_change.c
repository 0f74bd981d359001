// The host exchanges rows of a table that the device keeps, and changes a row of indices.
// expect: launches>=20 launches<=30
#include "case.h"
static void apply(int n, const int *length, int **column, double **weight, const double *in, double *out) {
  for (int r = 0; r < n; r++) {
    out[r] = 0;
    for (int e = 0; e < length[r]; e++)
      out[r] += 0.1 * weight[r][e] * in[column[r][e]];
  }
}
static void exchange(double **a, double **b) {
  double *held = *a;
  *a = *b, *b = held;
}
int main(void) {
  enum { N = 200 };
  int *length = malloc(N * sizeof(int)), **column = malloc(N * sizeof(int *));
  double **weight = malloc(N * sizeof(double *)), *u = filled(2 * N, 1), *v = filled(2 * N, 2);
  for (int r = 0; r < N; r++) {
    length[r] = r % 4 ? 3 + r % 4 : 0, weight[r] = filled(length[r], r), column[r] = malloc(length[r] * sizeof(int));
    for (int e = 0; e < length[r]; e++)
      column[r][e] = (r + 31 * e) % N;
  }
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    if (t == 3)
      exchange(&weight[1], &weight[5]);
    if (t == 5)
      column[2][1] = 2 * N - 1;
    if (t == 7)
      weight[3][0] = 9;
    apply(N, length, column, weight, u, v);
    apply(N, length, column, weight, v, u);
  }
  show("u", u, 2 * N);
}
