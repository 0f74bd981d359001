#ifndef BENCHMARKS_POISSON2D_SOLVER_H
#define BENCHMARKS_POISSON2D_SOLVER_H

#include "../real.h"

// Jacobi iteration for Poisson's equation with right-hand side `f`, on grids of
// n^2 points that trade places after each step. `residual[t]` receives the sum
// of the squared changes of step t, which is too long a sum for a float.
void solve(int n, int steps, real *u, real *next, const real *f,
           double *residual);

#endif
