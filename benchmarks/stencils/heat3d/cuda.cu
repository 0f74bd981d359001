#include "../device.cuh"

extern "C" {
#include "solver.h"
}

constexpr int TILE_K = 32, TILE_J = 8;
constexpr int PLANES = 16;

// Each thread marches through PLANES planes, and keeps its column in registers.
__global__ void __launch_bounds__(TILE_K *TILE_J)
    sweep(int n, real r, const real *__restrict__ u, real *__restrict__ next) {
  int k = blockIdx.x * TILE_K + threadIdx.x;
  int j = 1 + blockIdx.y * TILE_J + threadIdx.y;
  int first = 1 + blockIdx.z * PLANES, end = min(first + PLANES, n - 1);
  if (k < 1 || k >= n - 1 || j >= n - 1)
    return;
  int plane = n * n, at = AT(first, j, k);
  real behind = u[at - plane], centre = u[at];
#pragma unroll 4
  for (int i = first; i < end; i++, at += plane) {
    real ahead = u[at + plane];
    next[at] = (1 - 6 * r) * centre + r * (behind + ahead + u[at - n] +
                                           u[at + n] + u[at - 1] + u[at + 1]);
    behind = centre;
    centre = ahead;
  }
}

void solve(int n, int steps, real r, real *u, real *next) {
  DeviceArray first(u, n * n * n), second(next, n * n * n);
  real *in = first.data(), *out = second.data();
  dim3 block(TILE_K, TILE_J);
  dim3 grid(blocks_for(n - 1, TILE_K), blocks_for(n - 2, TILE_J),
            blocks_for(n - 2, PLANES));
  for (int t = 0; t < steps; t++) {
    sweep<<<grid, block>>>(n, r, in, out);
    std::swap(in, out);
  }
  first.copy_to(u);
  second.copy_to(next);
}
