// Both ways to wrap around an edge, with a source and a probe. The grid is large enough to overlap.
// options: --mpi
// ranks: 3 1 2 5
// expect: launches>=36 to_device<=2*330*400*8+6*2*3*8*400*8
#include "case.h"
enum { N = 300, M = 400 };
int main(void) {
  double *u = filled(N * M, 1), *v = filled(N * M, 2), probes[6];
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    u[N / 3 * M + 7] += 1;
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        v[i * M + j] = 0.5 * u[(i + 1) % N * M + j] + 0.4 * u[(i == 0 ? N - 1 : i - 1) * M + j];
    for (int j = 0; j < M; j++)
      v[j] = v[(N - 2) * M + j], v[(N - 1) * M + j] = v[M + j];
    for (int i = 1; i < N - 1; i++)
      for (int j = 0; j < M; j++)
        u[i * M + j] = 0.3 * v[(i - 1) * M + j] + 0.7 * v[(i + 1) * M + j];
    probes[t] = u[(N - 3) * M + t];
  }
  show("u", u, N * M), show("v", v, N * M), show("probes", probes, 6);
}
