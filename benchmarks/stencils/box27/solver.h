#ifndef BENCHMARKS_BOX27_SOLVER_H
#define BENCHMARKS_BOX27_SOLVER_H

#include "../real.h"

// Weights of the centre, and of the neighbours across a face, an edge and a
// corner.
#define CENTRE ((real)0.2)
#define FACE ((real)0.06)
#define EDGE ((real)0.03)
#define CORNER ((real)0.01)

// 3-D 27-point smoothing, on grids that trade places after each step.
void solve(int n, int steps, real (*u)[n][n], real (*next)[n][n]);

#endif
