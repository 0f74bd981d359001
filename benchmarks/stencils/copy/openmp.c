#include "solver.h"

void solve(int count, int steps, real *from, real *to) {
#pragma omp parallel firstprivate(from, to)
  for (int t = 0; t < steps; t++) {
#pragma omp for simd schedule(static)
    for (long i = 0; i < count; i++)
      to[i] = from[i];

    real *old = from;
    from = to;
    to = old;
  }
}
