#include "../device.cuh"

constexpr int THREADS = 128;
constexpr int ROWS = 32;

// Each thread marches down a column. A warp adds up its changes, and the
// residuals stay on the device until the end.
__global__ void __launch_bounds__(THREADS)
    sweep(int n, const real *__restrict__ u, real *__restrict__ next,
          const real *__restrict__ f, double *residual) {
  int j = blockIdx.x * THREADS + threadIdx.x;
  int first = 1 + blockIdx.y * ROWS, end = min(first + ROWS, n - 1);
  double sum = 0;
  if (j >= 1 && j < n - 1) {
    int at = first * n + j;
    real up = u[at - n], centre = u[at];
#pragma unroll 4
    for (int i = first; i < end; i++, at += n) {
      real down = u[at + n];
      real value = (real)0.25 * (up + down + u[at - 1] + u[at + 1] + f[at]);
      real change = value - centre;
      next[at] = value;
      sum += change * change;
      up = centre;
      centre = down;
    }
  }
  for (int half = 16; half > 0; half /= 2)
    sum += __shfl_down_sync(~0u, sum, half);
  if (threadIdx.x % 32 == 0)
    atomicAdd(residual, sum);
}

extern "C" void solve(int n, int steps, real *u, real *next, const real *f,
                      double *residual) {
  DeviceArray first(u, n * n), second(next, n * n), right(f, n * n);
  real *in = first.data(), *out = second.data();
  double *sums;
  check(cudaMalloc(&sums, steps * sizeof *sums));
  check(cudaMemset(sums, 0, steps * sizeof *sums));
  dim3 grid(blocks_for(n - 1, THREADS), blocks_for(n - 2, ROWS));
  for (int t = 0; t < steps; t++) {
    sweep<<<grid, THREADS>>>(n, in, out, right.data(), sums + t);
    std::swap(in, out);
  }
  first.copy_to(u);
  second.copy_to(next);
  check(cudaMemcpy(residual, sums, steps * sizeof *sums,
                   cudaMemcpyDeviceToHost));
  check(cudaFree(sums));
}
