// Two steps in each pass. The plain version takes the steps that are left, of
// which there is always one, since only it stores `next`.
#define solve solve_plainly
#include "cuda.cu"
#undef solve

constexpr int STEPS = 2, SIDE = 32, OWNED = SIDE - 2 * STEPS, DEPTH = 48;

// A block streams through the planes of a patch. Each step is one plane behind
// the one before, has its column in registers, and its neighbours in shared
// memory. Faces never change, so they come from the two grids in turn.
__global__ void __launch_bounds__(SIDE *SIDE)
    pass(int n, real r, const real *__restrict__ in,
         const real *__restrict__ next, real *__restrict__ out) {
  __shared__ real planes[2][STEPS][SIDE][SIDE];
  int x = threadIdx.x, y = threadIdx.y;
  int k = 1 + blockIdx.x * OWNED + x - STEPS;
  int j = 1 + blockIdx.y * OWNED + y - STEPS;
  int first = 1 + blockIdx.z * DEPTH, end = min(first + DEPTH, n - 1);
  int from_rim = min(min(x, SIDE - 1 - x), min(y, SIDE - 1 - y));
  int from_face = min(min(k, n - 1 - k), min(j, n - 1 - j));
  real behind[STEPS] = {}, centre[STEPS] = {};
#pragma unroll 2
  for (int i = first - STEPS, turn = 0; i < end + STEPS; i++, turn ^= 1) {
    real value = from_face >= 0 && i >= 0 && i < n ? in[AT(i, j, k)] : 0;
#pragma unroll
    for (int s = 0; s < STEPS; s++) {
      int at = i - s - 1;
      real ahead = value;
      const auto &old = planes[!turn][s];
      planes[turn][s][y][x] = ahead;
      if (from_rim > s && from_face > 0 && at > 0 && at < n - 1)
        value = (1 - 6 * r) * centre[s] +
                r * (behind[s] + ahead + old[y - 1][x] + old[y + 1][x] +
                     old[y][x - 1] + old[y][x + 1]);
      else if (s == 0 && from_rim > 0 && from_face >= 0 && at >= 0 && at < n)
        value = next[AT(at, j, k)];
      behind[s] = centre[s];
      centre[s] = ahead;
    }
    if (from_rim >= STEPS && from_face > 0 && i - STEPS >= first)
      out[AT(i - STEPS, j, k)] = value;
    __syncthreads();
  }
}

extern "C" void solve(int n, int steps, real r, real *u, real *next) {
  int passes = (steps - 1) / STEPS;
  DeviceArray grids[] = {{u, size_t(n) * n * n}, {u, size_t(n) * n * n}};
  DeviceArray other(next, n * n * n);
  dim3 grid(blocks_for(n - 2, OWNED), blocks_for(n - 2, OWNED),
            blocks_for(n - 2, DEPTH));
  for (int p = 0; p < passes; p++)
    pass<<<grid, dim3(SIDE, SIDE)>>>(n, r, grids[p % 2].data(), other.data(),
                                     grids[1 - p % 2].data());
  grids[passes % 2].copy_to(u);
  solve_plainly(n, steps - passes * STEPS, r, u, next);
}
