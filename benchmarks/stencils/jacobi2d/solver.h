#ifndef BENCHMARKS_JACOBI2D_SOLVER_H
#define BENCHMARKS_JACOBI2D_SOLVER_H

// 2-D 5-point smoothing. Each step sweeps from `a` to `b` and back.
void solve(int n, int steps, double a[n][n], double b[n][n]);

#endif
