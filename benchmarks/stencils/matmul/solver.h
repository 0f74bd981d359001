#ifndef BENCHMARKS_MATMUL_SOLVER_H
#define BENCHMARKS_MATMUL_SOLVER_H

#include "../real.h"

// The matrix product c = a b.
void solve(int n, real a[n][n], real b[n][n], real c[n][n]);

#endif
