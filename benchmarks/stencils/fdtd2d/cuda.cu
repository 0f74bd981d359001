#include "../device.cuh"

constexpr int THREADS = 128;
constexpr int ROWS = 16;

// Both updates in one pass, so each field is read and written once in a step. A
// thread works out its left neighbour's hx again, and reads only old fields.
__global__ void __launch_bounds__(THREADS)
    step(int n, real c, real source, const real *__restrict__ ez,
         const real *__restrict__ hx, const real *__restrict__ hy,
         real *__restrict__ new_ez, real *__restrict__ new_hx,
         real *__restrict__ new_hy) {
  int j = blockIdx.x * THREADS + threadIdx.x;
  int first = blockIdx.y * ROWS, end = min(first + ROWS, n - 1);
  if (j >= n - 1)
    return;
  int at = first * n + j;
  real centre = ez[at];
  real above = first > 0 ? hy[at - n] + c * (centre - ez[at - n]) : 0;
#pragma unroll 2
  for (int i = first; i < end; i++, at += n) {
    real down = ez[at + n], value = centre;
    real x = hx[at] - c * (ez[at + 1] - centre);
    real y = hy[at] + c * (down - centre);
    if (i > 0 && j > 0)
      value += c * (y - above - x + (hx[at - 1] - c * (centre - ez[at - 1])));
    new_ez[at] = i == n / 2 && j == n / 2 ? value + source : value;
    new_hx[at] = x;
    new_hy[at] = above = y;
    centre = down;
  }
}

extern "C" void solve(int n, int steps, real c, real *ez, real *hx, real *hy,
                      const real *source) {
  DeviceArray e[] = {{ez, size_t(n) * n}, {ez, size_t(n) * n}};
  DeviceArray x[] = {{hx, size_t(n) * n}, {hx, size_t(n) * n}};
  DeviceArray y[] = {{hy, size_t(n) * n}, {hy, size_t(n) * n}};
  dim3 grid(blocks_for(n - 1, THREADS), blocks_for(n - 1, ROWS));
  for (int t = 0; t < steps; t++) {
    int in = t % 2, out = 1 - in;
    step<<<grid, THREADS>>>(n, c, source[t], e[in].data(), x[in].data(),
                            y[in].data(), e[out].data(), x[out].data(),
                            y[out].data());
  }
  e[steps % 2].copy_to(ez);
  x[steps % 2].copy_to(hx);
  y[steps % 2].copy_to(hy);
}
