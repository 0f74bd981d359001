#ifndef BENCHMARKS_SPELLINGS_SOLVER_H
#define BENCHMARKS_SPELLINGS_SOLVER_H

#ifdef __cplusplus
extern "C" {
#endif

// Called around the time loop, so that copying into containers is not timed.
void start_solving(void);
void stop_solving(void);

// The 3-D 7-point heat equation. Each
// source file here keeps the same two grids of n^3 points in another way.
void solve(int n, int steps, double r, double *first, double *second);

#ifdef __cplusplus
}
#endif
#endif
