#include "solver.h"

// `along` is the fluid's velocity times the direction of `f`.
static real collide(real f, real omega, real weighted_density, real along,
                    real speed2) {
  real equilibrium =
      weighted_density *
      (1 + 3 * along + (real)4.5 * along * along - (real)1.5 * speed2);
  return f + omega * (equilibrium - f);
}

void solve(int n, int steps, real omega, real *f, real *next) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        real f0 = f[AT(0, i, j)];
        real f1 = f[AT(1, i, j - 1)];
        real f2 = f[AT(2, i - 1, j)];
        real f3 = f[AT(3, i, j + 1)];
        real f4 = f[AT(4, i + 1, j)];
        real f5 = f[AT(5, i - 1, j - 1)];
        real f6 = f[AT(6, i - 1, j + 1)];
        real f7 = f[AT(7, i + 1, j + 1)];
        real f8 = f[AT(8, i + 1, j - 1)];

        real rho = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8;
        real inverse = 1 / rho;
        real ux = (f1 + f5 + f8 - f3 - f6 - f7) * inverse;
        real uy = (f2 + f5 + f6 - f4 - f7 - f8) * inverse;
        real u2 = ux * ux + uy * uy;

        next[AT(0, i, j)] = collide(f0, omega, W_REST * rho, 0, u2);
        next[AT(1, i, j)] = collide(f1, omega, W_AXIS * rho, ux, u2);
        next[AT(2, i, j)] = collide(f2, omega, W_AXIS * rho, uy, u2);
        next[AT(3, i, j)] = collide(f3, omega, W_AXIS * rho, -ux, u2);
        next[AT(4, i, j)] = collide(f4, omega, W_AXIS * rho, -uy, u2);
        next[AT(5, i, j)] = collide(f5, omega, W_DIAGONAL * rho, ux + uy, u2);
        next[AT(6, i, j)] = collide(f6, omega, W_DIAGONAL * rho, uy - ux, u2);
        next[AT(7, i, j)] = collide(f7, omega, W_DIAGONAL * rho, -ux - uy, u2);
        next[AT(8, i, j)] = collide(f8, omega, W_DIAGONAL * rho, ux - uy, u2);
      }

    real *old = f;
    f = next;
    next = old;
  }
}
