// Rows of every alignment and of lengths around the least that is aligned, inside a time loop and alone.
// options: --target=cpu
// keeps: LOOPLIFT_ALIGNED(
// expect: launches>=24
#include "case.h"

static void smooth(int rows, int cols, int steps, double *a, double *b) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++)
        b[i * cols + j] = 0.5 * (a[(i - 1) * cols + j] + a[i * cols + j + 1]);
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++)
        a[i * cols + j] += 0.25 * b[(i + 1) * cols + j - 1];
  }
}

static void by_columns(unsigned rows, unsigned cols, float out[rows][cols], const double *in) {
  unsigned i, j;
#pragma looplift offload
  for (j = 0; j < cols; j++)
    for (i = 0; i < rows; i++)
      out[i][j] += (float)in[j] + i;
  printf("%u %u\n", i, j);
}

int main(void) {
  for (int cols = 189; cols < 201; cols++) {
    double *a = filled(60 * cols, 1), *b = filled(60 * cols, 2), sum = 0;
    float *f = calloc(9 * cols, sizeof *f);
    smooth(60, cols, 5, a, b);
    by_columns(9, cols, (float(*)[cols])f, a);
    for (int k = 0; k < 9 * cols; k++)
      sum += f[k] * (k % 7);
    show("a", a, 60 * cols), show("b", b, 60 * cols), printf("%.15g\n", sum);
    free(a), free(b), free(f);
  }
}
