// What the plain CUDA versions share: error checks, and arrays on the device.

#ifndef BENCHMARKS_DEVICE_CUH
#define BENCHMARKS_DEVICE_CUH

#include "real.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

static inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

// Creates the context before main, and so before the clock starts.
static const bool device_started = (check(cudaFree(nullptr)), true);

// At least one, because CUDA refuses an empty grid.
static inline unsigned blocks_for(int points, int per_block) {
  return points > 0 ? (points + per_block - 1) / per_block : 1;
}

// A copy of a host array.
class DeviceArray {
public:
  DeviceArray(const real *host, size_t count) : bytes(count * sizeof(real)) {
    check(cudaMalloc(&values, bytes));
    check(cudaMemcpy(values, host, bytes, cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { check(cudaFree(values)); }

  real *data() const { return values; }

  // Also reports a launch that failed.
  void copy_to(real *host) const {
    check(cudaGetLastError());
    check(cudaMemcpy(host, values, bytes, cudaMemcpyDeviceToHost));
  }

private:
  size_t bytes;
  real *values;
};

#endif
