#ifndef BENCHMARKS_LBM2D_SOLVER_H
#define BENCHMARKS_LBM2D_SOLVER_H

#include "../real.h"

#define AT(q, i, j) (((q) * n + (i)) * n + (j))

// Directions 0 to 8 are rest, E, N, W, S, NE, NW, SW and SE, with j growing
// eastwards and i northwards.
#define DIRECTIONS 9
#define W_REST ((real)4 / 9)
#define W_AXIS ((real)1 / 9)
#define W_DIAGONAL ((real)1 / 36)

// D2Q9 lattice Boltzmann with BGK collisions at rate `omega`. Each cell pulls
// from its neighbours, and the outermost cells keep their values. A lattice is
// nine planes of n^2 values, and the two trade places after each step.
void solve(int n, int steps, real omega, real *f, real *next);

#endif
