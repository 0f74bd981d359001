#include "../device.cuh"

extern "C" {
#include "solver.h"
}

void solve(int count, int steps, real *from, real *to) {
  DeviceArray first(from, count), second(to, count);
  real *in = first.data(), *out = second.data();
  for (int t = 0; t < steps; t++) {
    check(cudaMemcpyAsync(out, in, count * sizeof(real),
                          cudaMemcpyDeviceToDevice));
    std::swap(in, out);
  }
  first.copy_to(from);
  second.copy_to(to);
}
