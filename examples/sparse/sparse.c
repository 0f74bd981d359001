// Solves a diffusion problem on a disc by conjugate gradients. The matrix is
// stored by compressed rows, and the solver has one pragma and no clause.
//
//   looplift run sparse.c --args='[SIZE [ITERATIONS]]'
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct matrix {
  int rows;
  int *start, *column;
  double *value;
};

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    fprintf(stderr, "sparse: out of memory\n");
    exit(1);
  }
  return memory;
}

// The five-point Laplacian on the cells of an n by n grid that lie in a disc.
static struct matrix disc(int n) {
  struct matrix a = {0};
  int *number = allocate((size_t)n * n, sizeof *number);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      number[i * n + j] =
          hypot(2 * i + 1 - n, 2 * j + 1 - n) < n - 2 ? a.rows++ : -1;

  a.start = allocate(a.rows + 1, sizeof *a.start);
  a.column = allocate(5 * (size_t)a.rows, sizeof *a.column);
  a.value = allocate(5 * (size_t)a.rows, sizeof *a.value);
  const int offsets[] = {-n, -1, 0, 1, n};
  for (int cell = 0, entries = 0; cell < n * n; cell++) {
    if (number[cell] < 0)
      continue;
    for (int k = 0; k < 5; k++)
      if (number[cell + offsets[k]] >= 0) {
        a.column[entries] = number[cell + offsets[k]];
        a.value[entries++] = offsets[k] == 0 ? 4 : -1;
      }
    a.start[number[cell] + 1] = entries;
  }
  free(number);
  return a;
}

static void multiply(const struct matrix *a, const double *x, double *y) {
  for (int row = 0; row < a->rows; row++) {
    double sum = 0;
    for (int k = a->start[row]; k < a->start[row + 1]; k++)
      sum += a->value[k] * x[a->column[k]];
    y[row] = sum;
  }
}

static double dot(int count, const double *x, const double *y) {
  double sum = 0;
  while (count--)
    sum += *x++ * *y++;
  return sum;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1000;
  const int most = argc > 2 ? atoi(argv[2]) : 200;
  if (n < 8 || n > 20000) {
    fprintf(stderr, "usage: sparse [SIZE from 8 to 20000 [ITERATIONS]]\n");
    return 2;
  }
  const struct matrix a = disc(n);
  const int rows = a.rows;
  double *x = allocate(rows, sizeof *x), *r = allocate(rows, sizeof *r);
  double *p = allocate(rows, sizeof *p), *q = allocate(rows, sizeof *q);
  for (int i = 0; i < rows; i++)
    p[i] = r[i] = 1.0 / rows;

  double rho = dot(rows, r, r);
  const double enough = 1e-16 * rho;
  int k = 0;
#pragma looplift offload
  for (; k < most && rho > enough; k++) {
    multiply(&a, p, q);
    const double alpha = rho / dot(rows, p, q);
    for (int i = 0; i < rows; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
    }
    const double next = dot(rows, r, r);
    for (int i = 0; i < rows; i++)
      p[i] = r[i] + next / rho * p[i];
    rho = next;
  }
  printf("%d iterations: residual %.4g, middle %.6g\n", k, sqrt(rho),
         x[rows / 2]);
  free(x), free(r), free(p), free(q);
  free(a.start), free(a.column), free(a.value);
}
