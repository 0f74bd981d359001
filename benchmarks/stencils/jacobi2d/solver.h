#ifndef BENCHMARKS_JACOBI2D_SOLVER_H
#define BENCHMARKS_JACOBI2D_SOLVER_H

#include "../real.h"

// 2-D 5-point smoothing. Each step sweeps from `a` to `b` and back.
void solve(int n, int steps, real a[n][n], real b[n][n]);

#endif
