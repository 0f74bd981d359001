// One-based column-major macros with leading dimensions, in both loop orders, and a transpose in place.
// expect: launches>=2 collapse>=2
#include "case.h"
#define A(i, j) a[((i) - 1) + ((j) - 1) * lda]
#define B(i, j) b[((i) - 1) + ((j) - 1) * ldb]
static void transpose_add(int m, int n, double *a, int lda, double *b, int ldb) {
#pragma looplift offload
  {
    for (int j = 1; j <= n; j++)
      for (int i = 1; i <= m; i++)
        B(j, i) += A(i, j);
    for (int i = 1; i <= m; i++)
      for (int j = 1; j <= n; j++)
        A(i, j) *= 0.5;
  }
}
int main(void) {
  double *a = filled(80 * 80, 1), *b = filled(80 * 80, 2);
  transpose_add(70, 50, a, 80, b, 53), show("a", a, 6400), show("b", b, 6400);
  transpose_add(80, 80, a, 80, a, 80), show("in place", a, 6400);
}
