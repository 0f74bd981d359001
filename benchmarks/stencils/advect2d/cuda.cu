#include "../device.cuh"

constexpr int THREADS = 128;
constexpr int ROWS = 16;

// Each thread marches down ROWS points of a column, which it keeps in
// registers.
__global__ void __launch_bounds__(THREADS)
    sweep(int n, real cx, real cy, real r, const real *__restrict__ in,
          real *__restrict__ out) {
  int j = blockIdx.x * THREADS + threadIdx.x;
  int first = 1 + blockIdx.y * ROWS, end = min(first + ROWS, n - 1);
  if (j < 1 || j >= n - 1)
    return;
  int at = first * n + j;
  real up = in[at - n], centre = in[at];
#pragma unroll 4
  for (int i = first; i < end; i++, at += n) {
    real down = in[at + n];
    out[at] = (1 - 4 * r) * centre + (r + cx / 2) * in[at - 1] +
              (r - cx / 2) * in[at + 1] + (r + cy / 2) * up +
              (r - cy / 2) * down;
    up = centre;
    centre = down;
  }
}

extern "C" void solve(int n, int steps, real cx, real cy, real r, real *u) {
  DeviceArray levels(u, 2 * n * n);
  dim3 grid(blocks_for(n - 1, THREADS), blocks_for(n - 2, ROWS));
  for (int t = 0; t < steps; t++)
    sweep<<<grid, THREADS>>>(n, cx, cy, r, levels.data() + t % 2 * n * n,
                             levels.data() + (t + 1) % 2 * n * n);
  levels.copy_to(u);
}
