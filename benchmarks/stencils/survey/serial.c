#include "solver.h"

void solve(struct survey *s, int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    s->u[s->source] += s->wavelet[t];
    advance(s);
    listen(s, t);
    if (t % SNAPSHOT_INTERVAL == 0)
      snapshot(s);
  }
}
