#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void advance(int n, double (*u)[n], double (*next)[n], double (*flux)[n]) {
  for (int i = 0; i < n - 1; i++)
    for (int j = 0; j < n; j++)
      flux[i][j] = 0.25 * (u[i + 1][j] - u[i][j]);
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < n; j++)
      next[i][j] = u[i][j] + flux[i][j] - flux[i - 1][j];
}

int main(int argc, char **argv) {
  const int n = atoi(argv[1]);
  double(*u)[n] = malloc(n * sizeof *u), (*next)[n] = malloc(n * sizeof *u), (*flux)[n] = malloc(n * sizeof *u);
  double sum = 0;
  for (int i = 0; i < n * n; i++)
    u[i / n][i % n] = next[i / n][i % n] = i * 7919 % 1009;
#pragma looplift offload scratch(flux)
  for (int t = 0; t < 10; t++) {
    advance(n, u, next, flux);
    advance(n, next, u, flux);
#ifdef READS_FLUX
    sum += flux[2][3];
#endif
  }
  for (int i = 0; i < n * n; i++)
    sum += u[i / n][i % n] * (i % 101);
  printf("%.17g\n", sum);
  return argc - 2;
}
