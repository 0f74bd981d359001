#ifndef BENCHMARKS_FDTD2D_SOLVER_H
#define BENCHMARKS_FDTD2D_SOLVER_H

// Maxwell's equations on a 2-D Yee grid (TM mode) with Courant number `c`. The
// fields are updated in place, and `source[t]` drives the centre at step t.
void solve(int n, int steps, double c, double ez[n][n], double hx[n][n],
           double hy[n][n], const double *source);

#endif
