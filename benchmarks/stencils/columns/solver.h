#ifndef BENCHMARKS_COLUMNS_SOLVER_H
#define BENCHMARKS_COLUMNS_SOLVER_H

#include "../real.h"

// The squared slope of a height field with grid spacing `h`. The serial loops
// are in Fortran's order, and so walk down the columns of C arrays.
void solve(int n, real h, real height[n][n], real slope[n][n]);

#endif
