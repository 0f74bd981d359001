#ifndef BENCHMARKS_WAVE25_SOLVER_H
#define BENCHMARKS_WAVE25_SOLVER_H

#include "../real.h"

#define AT(i, j, k) (((i) * n + (j)) * n + (k))

// Weights of the eighth-order Laplacian, by distance from the centre.
#define W0 (3 * -(real)205 / 72)
#define W1 ((real)8 / 5)
#define W2 (-(real)1 / 5)
#define W3 ((real)8 / 315)
#define W4 (-(real)1 / 560)

// 3-D acoustic wave equation, 25 points in space and leapfrog in time, on grids
// of n^3 points. `courant2` holds (velocity * dt / dx)^2. Each step overwrites
// `previous` with the new field, which then trades places with `u`.
void solve(int n, int steps, real *u, real *previous, const real *courant2);

#endif
