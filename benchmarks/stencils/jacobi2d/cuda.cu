#include "../device.cuh"

constexpr int THREADS = 128;
constexpr int ROWS = 16;

// Each thread marches down ROWS points of a column, which it keeps in
// registers. Blocks start at column 0, so that they are as aligned as the rows.
__global__ void __launch_bounds__(THREADS)
    sweep(int n, const real *__restrict__ in, real *__restrict__ out) {
  int j = blockIdx.x * THREADS + threadIdx.x;
  int first = 1 + blockIdx.y * ROWS, end = min(first + ROWS, n - 1);
  if (j < 1 || j >= n - 1)
    return;
  int at = first * n + j;
  real up = in[at - n], centre = in[at];
#pragma unroll 4
  for (int i = first; i < end; i++, at += n) {
    real down = in[at + n];
    out[at] = (real)0.2 * (centre + up + down + in[at - 1] + in[at + 1]);
    up = centre;
    centre = down;
  }
}

// C++ cannot spell the variable-length arrays of solver.h.
extern "C" void solve(int n, int steps, real *a, real *b) {
  DeviceArray first(a, n * n), second(b, n * n);
  dim3 grid(blocks_for(n - 1, THREADS), blocks_for(n - 2, ROWS));
  for (int t = 0; t < steps; t++) {
    sweep<<<grid, THREADS>>>(n, first.data(), second.data());
    sweep<<<grid, THREADS>>>(n, second.data(), first.data());
  }
  first.copy_to(a);
  second.copy_to(b);
}
