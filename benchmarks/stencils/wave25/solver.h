#ifndef BENCHMARKS_WAVE25_SOLVER_H
#define BENCHMARKS_WAVE25_SOLVER_H

#define AT(i, j, k) (((i) * n + (j)) * n + (k))

// Weights of the eighth-order Laplacian, by distance from the centre.
#define W0 (3 * -205.0f / 72)
#define W1 (8.0f / 5)
#define W2 (-1.0f / 5)
#define W3 (8.0f / 315)
#define W4 (-1.0f / 560)

// 3-D acoustic wave equation, 25 points in space and leapfrog in time, on grids
// of n^3 points. `courant2` holds (velocity * dt / dx)^2. Each step overwrites
// `previous` with the new field, which then trades places with `u`.
void solve(int n, int steps, float *u, float *previous, const float *courant2);

#endif
