// Lattice Boltzmann streaming by tables of directions, and neighbours by a table of run-time offsets.
// expect: launches>=3 collapse>=2
#include "case.h"
static const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static void stream(int nx, int ny, const double *f, double *g, double *h, double *sum) {
  const int around[4] = {-1, 1, -nx, nx};
#pragma looplift offload
  {
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++)
        for (int q = 0; q < 9; q++) {
          const int xs = (x - cx[q] + nx) % nx, ys = (y - cy[q] + ny) % ny;
          g[(y * nx + x) * 9 + q] = f[(ys * nx + xs) * 9 + q];
        }
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        for (int q = 0; q < 9; q++)
          h[q * nx * ny + (y + cy[q]) * nx + x + cx[q]] = g[(y * nx + x) * 9 + q];
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        for (int k = 0; k < 4; k++)
          sum[y * nx + x] += h[y * nx + x + around[k]];
  }
}
int main(void) {
  double *f = filled(9 * 180, 1), *g = filled(9 * 180, 2), *h = filled(9 * 180, 3), *sum = filled(180, 4);
  stream(15, 12, f, g, h, sum);
  show("g", g, 9 * 180), show("h", h, 9 * 180), show("sum", sum, 180);
}
