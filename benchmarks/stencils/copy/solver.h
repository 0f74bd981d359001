#ifndef BENCHMARKS_COPY_SOLVER_H
#define BENCHMARKS_COPY_SOLVER_H

#include "../real.h"

// The roofline. Each step copies `count` values, and the arrays trade places.
void solve(int count, int steps, real *from, real *to);

#endif
