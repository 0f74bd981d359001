#ifndef BENCHMARKS_SEIDEL2D_SOLVER_H
#define BENCHMARKS_SEIDEL2D_SOLVER_H

#include "../real.h"

// Gauss-Seidel iteration for Laplace's equation: 5 points, in place.
void solve(int n, int steps, real u[n][n]);

#endif
