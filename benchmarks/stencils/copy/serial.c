#include "solver.h"

void solve(int count, int steps, real *from, real *to) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < count; i++)
      to[i] = from[i];

    real *old = from;
    from = to;
    to = old;
  }
}
