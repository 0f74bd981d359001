#include "solver.h"

void solve(int n, int steps, const int *wet, real *a, real *b) {
#ifdef STATES_EXTENTS
#pragma looplift offload extent(a[0 : n * n], b[0 : n * n])
#else
#pragma looplift offload
#endif
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n * n; i++)
      if (wet[i])
        b[i] = (real)0.2 * (a[i] + a[i - n] + a[i + n] + a[i - 1] + a[i + 1]);
    for (int i = 0; i < n * n; i++)
      if (wet[i])
        a[i] = (real)0.2 * (b[i] + b[i - n] + b[i + n] + b[i - 1] + b[i + 1]);
  }
}
