#ifndef BENCHMARKS_FLUX2D_SOLVER_H
#define BENCHMARKS_FLUX2D_SOLVER_H

#include "../real.h"

// Fourth-order diffusion of `u` with coefficient `c`, in flux form: the
// Laplacian, its fluxes through the faces of each cell, and their divergence.
// The other three grids are work space.
void solve(int n, int steps, real c, real u[n][n], real laplacian[n][n],
           real flux_x[n][n], real flux_y[n][n]);

#endif
