// The time loop's two ends are each under an #ifdef, and a chain of tests picks the stencil.
// options: --from-omp
// flags: -fopenmp -DSTEPS
// expect: launches>=6 to_device<=2*1024*8 from_device<=2*1024*8
#include "case.h"
int main(int argc, char **) {
  const int n = 31 + argc, per_row = n / 8;
  double *a = filled(n * n, 1), *b = filled(n * n, 2);
#ifdef STEPS
  for (int t = 0; t < 6; t++) {
#endif
#pragma omp parallel for
    for (int tile = 0; tile < n * n / 64; tile++)
      for (int r = 8 * (tile / per_row); r < 8 * (tile / per_row) + 8; r++)
        for (int c = 8 * (tile % per_row); c < 8 * (tile % per_row) + 8; c++)
          if (r == 0)
            b[r * n + c] += a[n + c];
          else if (c == n - 1)
            b[r * n + c] += a[r * n + c - 1];
          else
            b[r * n + c] += a[(r - 1) * n + c + 1];
#ifdef STEPS
  }
#endif
  show("result", argc > 1 ? a : b, n * n);
}
