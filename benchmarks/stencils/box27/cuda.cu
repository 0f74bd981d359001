#include "../device.cuh"

// The weights of solver.h, whose variable-length arrays C++ cannot spell.
constexpr real CENTRE = 0.2, FACE = 0.06, EDGE = 0.03, CORNER = 0.01;
constexpr int TILE_K = 32, TILE_J = 8;
constexpr int PLANES = 32;

// What one plane adds to its own point, and to those before and behind it.
struct Shares {
  real own, neighbour;
};

__device__ Shares shares_of(const real *__restrict__ p, int n) {
  real sides = p[-n] + p[n] + p[-1] + p[1];
  real corners = p[-n - 1] + p[-n + 1] + p[n - 1] + p[n + 1];
  return {CENTRE * *p + FACE * sides + EDGE * corners,
          FACE * *p + EDGE * sides + CORNER * corners};
}

// Each thread marches through PLANES planes, and reads nine points of each.
__global__ void __launch_bounds__(TILE_K *TILE_J)
    sweep(int n, const real *__restrict__ u, real *__restrict__ next) {
  int k = blockIdx.x * TILE_K + threadIdx.x;
  int j = 1 + blockIdx.y * TILE_J + threadIdx.y;
  int first = 1 + blockIdx.z * PLANES, end = min(first + PLANES, n - 1);
  if (k < 1 || k >= n - 1 || j >= n - 1)
    return;
  int plane = n * n, at = (first * n + j) * n + k;
  real behind = shares_of(u + at - plane, n).neighbour;
  Shares centre = shares_of(u + at, n);
#pragma unroll 2
  for (int i = first; i < end; i++, at += plane) {
    Shares ahead = shares_of(u + at + plane, n);
    next[at] = behind + centre.own + ahead.neighbour;
    behind = centre.neighbour;
    centre = ahead;
  }
}

extern "C" void solve(int n, int steps, real *u, real *next) {
  DeviceArray first(u, n * n * n), second(next, n * n * n);
  real *in = first.data(), *out = second.data();
  dim3 block(TILE_K, TILE_J);
  dim3 grid(blocks_for(n - 1, TILE_K), blocks_for(n - 2, TILE_J),
            blocks_for(n - 2, PLANES));
  for (int t = 0; t < steps; t++) {
    sweep<<<grid, block>>>(n, in, out);
    std::swap(in, out);
  }
  first.copy_to(u);
  second.copy_to(next);
}
