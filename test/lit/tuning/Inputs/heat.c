#include <stdio.h>
#include <stdlib.h>

/* Inputs/saboteur.py redefines this for single variants. */
#define SPOIL(x) (x)

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 40;
  double *u = malloc(sizeof *u * n * n), *v = calloc(n * n, sizeof *v);
  for (int i = 0; i < n * n; i++)
    u[i] = i % 7;
#pragma looplift offload
  for (int t = 10; t > 0; t--) { /* Not blocked, as it counts down. */
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        v[i * n + j] += SPOIL(0.25 * (u[i * n + j - n] + u[i * n + j + n] + u[i * n + j - 1]));
    double *old = u;
    u = v;
    v = old;
  }
  double sum = 0;
  for (int i = 0; i < n * n; i++)
    sum += u[i] * (i % 5);
  printf("%.17g\n", sum);
}
