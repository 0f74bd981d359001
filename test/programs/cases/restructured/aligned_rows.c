// Rows of every alignment and of lengths around the least that is aligned, inside a time loop and alone.
// options: --target=cpu
// keeps: LOOPLIFT_ALIGNED(
// keeps: if ((long)(cols - 2) < LOOPLIFT_ALIGNED_ROW)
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

static void in_depth(int side, int cols, double (*a)[6][cols], double (*b)[6][cols]) {
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    for (int i = 1; i < side - 1; i++)
      for (int j = 1; j < 5; j++)
        for (int k = 1; k < cols - 1; k++)
          b[i][j][k] = 0.5 * (a[i - 1][j][k] + a[i][j + 1][k - 1]);
    __typeof__(a) old = a;
    a = b, b = old;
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
  for (int cols = 253; cols < 265; cols++) {
    double *a = filled(240 * cols, 1), *b = filled(240 * cols, 2), sum = 0;
    float *f = calloc(9 * cols, sizeof *f);
    smooth(60, cols, 5, a, b), in_depth(40, cols, (double (*)[6][cols])a, (double (*)[6][cols])b);
    by_columns(9, cols, (float(*)[cols])f, a);
    for (int k = 0; k < 9 * cols; k++)
      sum += f[k] * (k % 7);
    show("a", a, 240 * cols), show("b", b, 240 * cols), printf("%.15g\n", sum);
    free(a), free(b), free(f);
  }
}
