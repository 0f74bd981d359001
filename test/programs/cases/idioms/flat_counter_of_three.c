// One counter stands for three loops, and the loop writes a transposed grid.
// expect: launches>=1
#include "case.h"
int main(int argc, char **argv) {
  const int nx = 9 + argc, ny = 7 + argc, nz = 5 + argc;
  double *u = filled(nx * ny * nz, 1), *v = filled(nx * ny * nz, 2);
#pragma looplift offload
  for (int at = 0; at < nx * ny * nz; at++) {
    const int x = at % nx, y = at / nx % ny, z = at / (nx * ny);
    v[(x * ny + y) * nz + z] = u[at] + z;
  }
  show("v", v, nx * ny * nz);
}
