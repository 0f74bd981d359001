#ifndef BENCHMARKS_ADVECT2D_SOLVER_H
#define BENCHMARKS_ADVECT2D_SOLVER_H

#include "../real.h"

// Advection with Courant numbers `cx` and `cy`, and diffusion with Fourier
// number `r`, by central differences. Step t reads level t % 2 of `u`, and
// writes the other.
void solve(int n, int steps, real cx, real cy, real r, real u[2][n][n]);

#endif
