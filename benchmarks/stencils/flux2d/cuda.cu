#include "../device.cuh"

constexpr int THREADS = 128;
constexpr int ROWS = 32;

// All four nests in one pass, with no work space. A thread marches down a
// column, and keeps three of its Laplacians in registers.
__global__ void __launch_bounds__(THREADS)
    step(int n, real c, const real *__restrict__ u, real *__restrict__ next) {
  int j = blockIdx.x * THREADS + threadIdx.x;
  int first = 2 + blockIdx.y * ROWS, end = min(first + ROWS, n - 2);
  if (j < 2 || j >= n - 2)
    return;
  auto laplacian = [&](int at) {
    return u[at - n] + u[at + n] + u[at - 1] + u[at + 1] - 4 * u[at];
  };
  int at = first * n + j;
  real up = laplacian(at - n), centre = laplacian(at);
#pragma unroll 4
  for (int i = first; i < end; i++, at += n) {
    real down = laplacian(at + n);
    next[at] = u[at] - c * ((laplacian(at + 1) - centre) -
                            (centre - laplacian(at - 1)) + (down - centre) -
                            (centre - up));
    up = centre;
    centre = down;
  }
}

extern "C" void solve(int n, int steps, real c, real *u, real *, real *,
                      real *) {
  DeviceArray grids[] = {{u, size_t(n) * n}, {u, size_t(n) * n}};
  dim3 grid(blocks_for(n - 2, THREADS), blocks_for(n - 4, ROWS));
  for (int t = 0; t < steps; t++)
    step<<<grid, THREADS>>>(n, c, grids[t % 2].data(), grids[1 - t % 2].data());
  grids[steps % 2].copy_to(u);
}
