// Three levels of pointers, swapped each step, with a probe and a source on the host.
// expect: launches>=6 collapse>=3 from_device<=2*8*9*10*8+1024
#include "case.h"
static double ***cube(int seed) {
  double ***p = malloc(8 * sizeof *p);
  for (int i = 0; i < 8; i++) {
    p[i] = malloc(9 * sizeof **p);
    for (int j = 0; j < 9; j++)
      p[i][j] = filled(10, seed + i * 9 + j);
  }
  return p;
}
static void relax(int nx, int ny, int nz, double ***u, double ***v) {
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    for (int i = 1; i < nx - 1; i++)
      for (int j = 1; j < ny - 1; j++)
        for (int k = 1; k < nz - 1; k++)
          v[i][j][k] = (u[i - 1][j][k] + u[i][j + 1][k] + u[i][j][k - 1]) / 3;
    v[2][3][4] += t;
    printf("%.15g\n", v[nx / 2][2][2]);
    double ***held = u;
    u = v, v = held;
  }
}
int main(void) {
  double ***u = cube(1), ***v = cube(100);
  relax(8, 9, 10, u, v);
  for (int i = 0; i < 72; i++)
    show("u", u[i / 9][i % 9], 10), show("v", v[i / 9][i % 9], 10);
}
