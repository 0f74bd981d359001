/* heat SIDE STEPS: a 3-D stencil on two grids, and a sum of the result. */
#include <stdio.h>
#include <stdlib.h>

static void solve(int n, int steps, double (*u)[n][n], double (*v)[n][n]) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                        u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]) / 6;
    double (*old)[n][n] = u;
    u = v, v = old;
  }
}

int main(int argc, char **argv) {
  const int n = atoi(argv[1]), steps = atoi(argv[argc - 1]);
  double *u = malloc(sizeof(double) * n * n * n), *v = calloc(n * n * n, sizeof *v), sum = 0;
  for (int i = 0; i < n * n * n; i++)
    u[i] = i % 17;
  solve(n, steps, (void *)u, (void *)v);
  for (int i = 0; i < n * n * n; i++)
    sum += (i % 5) * u[i];
  printf("sum %.12g\n", sum);
}
