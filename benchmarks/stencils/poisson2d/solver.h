#ifndef BENCHMARKS_POISSON2D_SOLVER_H
#define BENCHMARKS_POISSON2D_SOLVER_H

// Jacobi iteration for Poisson's equation with right-hand side `f`, on grids of
// n^2 points that trade places after each step. `residual[t]` receives the sum
// of the squared changes of step t.
void solve(int n, int steps, double *u, double *next, const double *f,
           double *residual);

#endif
