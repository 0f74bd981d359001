#include <stdio.h>
#include <stdlib.h>
#define AT(i, j, k) (((i) * n + (j)) * n + (k))
#define SHELL(d)                                                               \
  (u[AT(i - d, j, k)] + u[AT(i + d, j, k)] + u[AT(i, j - d, k)] +              \
   u[AT(i, j + d, k)] + u[AT(i, j, k - d)] + u[AT(i, j, k + d)])

static void star(int n, const double *w, const double *u, double *v) {
#pragma looplift offload
  for (int i = 2; i < n - 2; i++)
    for (int j = 2; j < n - 2; j++)
      for (int k = 2; k < n - 2; k++)
        v[AT(i, j, k)] = w[0] * u[AT(i, j, k)] + w[1] * SHELL(1) + w[2] * SHELL(2);
}

#ifndef ONLY_STAR
static double norm(long rows, long columns, const double *u) {
  double sum = 0;
#pragma looplift offload
  for (long c = 0; c < columns; c++)
    for (long r = 0; r < rows; r++)
      sum += u[r * columns + c] * u[r * columns + c];
  return sum;
}

static void edges(int n, double *u) {
#pragma looplift offload
  {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] *= 0.5;
    for (int j = 0; j < n; j++)
      u[j] = u[n + j];
    for (int i = 0; i < n; i++)
      u[i * n] = u[i * n + 1];
  }
}
#endif

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 41, count = n * n * n;
  double *u = malloc(count * sizeof *u), *v = malloc(count * sizeof *v), w[3] = {0.25, 0.0625, 0.03125};
  for (int round = 0; round < 40; round++) {
    unsigned long hash = 0;
    for (int i = 0; i < count; i++)
      u[i] = (i + round) % 101, v[i] = 1;
    star(n, w, u, v);
    for (int i = 0; i < count; i++)
      hash = hash * 31 + (unsigned long)(v[i] * 32);
    printf("%lx\n", hash);
  }
#ifndef ONLY_STAR
  edges(n, u);
  printf("%g\n", norm(n, n, u));
#endif
  return 0;
}
