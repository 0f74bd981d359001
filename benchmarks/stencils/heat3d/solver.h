#ifndef BENCHMARKS_HEAT3D_SOLVER_H
#define BENCHMARKS_HEAT3D_SOLVER_H

#include "../real.h"

#define AT(i, j, k) (((i) * n + (j)) * n + (k))

// 3-D 7-point heat equation with Fourier number `r`, on grids of n^3 points
// that trade places after each step.
void solve(int n, int steps, real r, real *u, real *next);

// A version on several ranks has this, to give each all of both grids.
__attribute__((weak)) void collect(int n, real *u, real *next);

#endif
