#include <stdio.h>
#define N 150
static double a[N][N], b[N][N], c[N][N], flux[N][N], x[N], y[N];

static void relax(void) {
#pragma looplift offload name("relax")
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      a[i][j] = 0.25 * (a[i - 1][j + 1] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
}

static void columns(void) {
#pragma looplift offload name("columns")
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++)
      b[i][j] = 0.5 * b[i - 1][j] + a[i][j];
}

static void mixed(int n, double *sums, double *scaled) {
#pragma looplift offload name("mixed")
  for (int i = 1; i < n; i++) {
    sums[i] += 0.5 * sums[i - 1];
    scaled[i] = 3 * sums[i];
  }
}

static void product(void) {
#pragma looplift offload name("product")
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++)
      c[i][j] *= 0.5;
    for (int k = 0; k < N; k++)
      for (int j = 0; j < N; j++)
        c[i][j] += a[i][k] * b[k][j];
  }
}

static void diffuse(void) {
#pragma looplift offload name("diffuse") scratch(flux)
  for (int t = 0; t < 5; t++) {
    for (int i = 0; i < N - 1; i++)
      for (int j = 0; j < N; j++)
        flux[i][j] = a[i + 1][j] - a[i][j];
    for (int i = 1; i < N - 1; i++)
      for (int j = 0; j < N; j++)
        b[i][j] = a[i][j] + 0.125 * (flux[i][j] - flux[i - 1][j]);
    for (int j = 0; j < N; j++)
      b[0][j] = b[1][j];
    for (int j = 0; j < N; j++)
      b[N - 1][j] = b[N - 2][j];
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        a[i][j] = b[i][j];
  }
}

static void transpose(void) {
#pragma looplift offload name("transpose")
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      b[i][j] += c[j][i];
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = b[j][i] = c[i][j] = x[j] = (i * 31 + j * 17) % 23;
  void (*const parts[])(void) = {relax, columns, product, diffuse, transpose};
  for (int part = 0; part < 5; part++)
    if (argc == 1 || argv[1][0] == '0' + part)
      parts[part]();
  if (argc == 1)
    mixed(N, x, y);
  for (int i = 0; i < N; i++) {
    printf("%a %a\n", x[i], y[i]);
    for (int j = 0; j < N; j++)
      printf("%a %a %a\n", a[i][j], b[i][j], c[i][j]);
  }
  return 0;
}
