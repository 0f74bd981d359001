#ifndef BENCHMARKS_MASKED_SOLVER_H
#define BENCHMARKS_MASKED_SOLVER_H

#include "../real.h"

// Diffusion in the wet cells of an n by n basin, whose edges are dry. Only the
// mask keeps the neighbours inside the arrays.
void solve(int n, int steps, const int *wet, real *a, real *b);

#endif
