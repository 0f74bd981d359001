// Four steps, and so eight sweeps, in each pass. The plain version takes the
// steps that are left, of which there is always one, since only it stores b.
#define solve solve_plainly
#include "cuda.cu"
#undef solve

constexpr int SWEEPS = 8, WIDTH = 256, OWNED = WIDTH - 2 * SWEEPS, HEIGHT = 136;

// A block streams down a strip. Each sweep is one row behind the one before, has
// its column in registers, and its neighbours in shared memory. Edges never
// change, so they come from a and b in turn.
__global__ void __launch_bounds__(WIDTH)
    pass(int n, const real *__restrict__ in, const real *__restrict__ b,
         real *__restrict__ out) {
  __shared__ real rows[2][SWEEPS][WIDTH + 2];
  int x = threadIdx.x, j = 1 + blockIdx.x * OWNED + x - SWEEPS;
  int first = 1 + blockIdx.y * HEIGHT, end = min(first + HEIGHT, n - 1);
  bool exists = j >= 0 && j < n, is_inside = j > 0 && j < n - 1;
  bool owns = is_inside && x >= SWEEPS && x < WIDTH - SWEEPS;
  real up[SWEEPS] = {}, centre[SWEEPS] = {};
#pragma unroll 2
  for (int i = first - SWEEPS, turn = 0; i < end + SWEEPS; i++, turn ^= 1) {
    real value = exists && i >= 0 && i < n ? in[i * n + j] : 0;
#pragma unroll
    for (int s = 0; s < SWEEPS; s++) {
      int row = i - s - 1;
      real down = value;
      rows[turn][s][x + 1] = down;
      if (is_inside && row > 0 && row < n - 1)
        value = (real)0.2 * (centre[s] + up[s] + down + rows[!turn][s][x] +
                             rows[!turn][s][x + 2]);
      else if (exists && row >= 0 && row < n)
        value = (s % 2 ? in : b)[row * n + j];
      up[s] = centre[s];
      centre[s] = down;
    }
    if (owns && i - SWEEPS >= first)
      out[(i - SWEEPS) * n + j] = value;
    __syncthreads();
  }
}

extern "C" void solve(int n, int steps, real *a, real *b) {
  int passes = (steps - 1) / (SWEEPS / 2);
  DeviceArray grids[] = {{a, size_t(n) * n}, {a, size_t(n) * n}};
  DeviceArray other(b, n * n);
  dim3 grid(blocks_for(n - 2, OWNED), blocks_for(n - 2, HEIGHT));
  for (int p = 0; p < passes; p++)
    pass<<<grid, WIDTH>>>(n, grids[p % 2].data(), other.data(),
                          grids[1 - p % 2].data());
  grids[passes % 2].copy_to(a);
  solve_plainly(n, steps - passes * (SWEEPS / 2), a, b);
}
