#ifndef BENCHMARKS_FDTD2D_SOLVER_H
#define BENCHMARKS_FDTD2D_SOLVER_H

#include "../real.h"

// Maxwell's equations on a 2-D Yee grid (TM mode) with Courant number `c`. The
// fields are updated in place, and `source[t]` drives the centre at step t.
void solve(int n, int steps, real c, real ez[n][n], real hx[n][n],
           real hy[n][n], const real *source);

#endif
