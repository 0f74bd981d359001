#include "../device.cuh"

extern "C" {
#include "solver.h"
}

constexpr int RADIUS = 4;
constexpr int TILE_K = 32, TILE_J = 16;
constexpr int PLANES = 48;

// The six neighbours at distance d.
#define SHELL(d)                                                               \
  (column[RADIUS - (d)] + column[RADIUS + (d)] + tile[y - (d)][x] +            \
   tile[y + (d)][x] + tile[y][x - (d)] + tile[y][x + (d)])

// Each block marches through PLANES planes. The current plane is staged in
// shared memory, and each thread keeps nine points of its column in registers.
__global__ void __launch_bounds__(TILE_K *TILE_J)
    sweep(int n, const real *__restrict__ u, real *__restrict__ previous,
          const real *__restrict__ courant2) {
  __shared__ real tile[TILE_J + 2 * RADIUS][TILE_K + 2 * RADIUS];
  int x = RADIUS + threadIdx.x, y = RADIUS + threadIdx.y;
  int k = blockIdx.x * TILE_K + x, j = blockIdx.y * TILE_J + y;
  int first = RADIUS + blockIdx.z * PLANES,
      end = min(first + PLANES, n - RADIUS);
  // Threads beyond the interior still load for the others, and meet the
  // barriers.
  bool loads = k < n && j < n, stores = k < n - RADIUS && j < n - RADIUS;
  bool loads_rows = loads && threadIdx.y < RADIUS,
       loads_columns = loads && threadIdx.x < RADIUS;
  int plane = n * n, at = loads ? AT(first, j, k) : AT(first, 0, 0);

  real column[2 * RADIUS + 1];
#pragma unroll
  for (int d = 1; d <= 2 * RADIUS; d++)
    column[d] = u[at + (d - 1 - RADIUS) * plane];

  for (int i = first; i < end; i++, at += plane) {
#pragma unroll
    for (int d = 0; d < 2 * RADIUS; d++)
      column[d] = column[d + 1];
    column[2 * RADIUS] = u[at + RADIUS * plane];

    __syncthreads();
    tile[y][x] = column[RADIUS];
    if (loads_rows) {
      tile[y - RADIUS][x] = u[at - RADIUS * n];
      if (j + TILE_J < n)
        tile[y + TILE_J][x] = u[at + TILE_J * n];
    }
    if (loads_columns) {
      tile[y][x - RADIUS] = u[at - RADIUS];
      if (k + TILE_K < n)
        tile[y][x + TILE_K] = u[at + TILE_K];
    }
    __syncthreads();

    if (stores) {
      real laplacian = W0 * column[RADIUS] + W1 * SHELL(1) + W2 * SHELL(2) +
                       W3 * SHELL(3) + W4 * SHELL(4);
      previous[at] =
          2 * column[RADIUS] - previous[at] + courant2[at] * laplacian;
    }
  }
}

void solve(int n, int steps, real *u, real *previous, const real *courant2) {
  int interior = n - 2 * RADIUS;
  if (interior < 1)
    return;
  DeviceArray first(u, n * n * n), second(previous, n * n * n),
      speeds(courant2, n * n * n);
  real *in = first.data(), *out = second.data();
  dim3 block(TILE_K, TILE_J);
  dim3 grid(blocks_for(interior, TILE_K), blocks_for(interior, TILE_J),
            blocks_for(interior, PLANES));
  for (int t = 0; t < steps; t++) {
    sweep<<<grid, block>>>(n, in, out, speeds.data());
    std::swap(in, out);
  }
  first.copy_to(u);
  second.copy_to(previous);
}
