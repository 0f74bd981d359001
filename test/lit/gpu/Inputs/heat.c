#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void relax(int n, const double *u, double *v) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      v[i * n + j] = 0.25 * (u[i * n + j - n] + u[i * n + j + n] + u[i * n + j - 1] + u[i * n + j + 1]);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 40;
  double *u = calloc(n * n, sizeof *u), *v = calloc(n * n, sizeof *v), sum = 0;
  for (int i = 0; i < n * n; i++)
    u[i] = i % 8;
#pragma looplift offload
  for (int t = 0; t < 2; t++) {
    relax(n, u, v);
    relax(n, v, u);
  }
#pragma looplift offload
  for (int i = 0; i < n * n; i++)
    sum += u[i] * (i % 4);
  printf("%.17g\n", sum);
  return 0;
}
