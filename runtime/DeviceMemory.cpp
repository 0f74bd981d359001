#include "DeviceMemory.h"
#include <cstdlib>
#include <cstring>

// Whichever OpenMP runtime the program has provides these. LLVM's lacks some in
// a build without devices.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] int omp_get_num_devices();
[[gnu::weak]] int omp_get_default_device();
[[gnu::weak]] int omp_get_initial_device();
[[gnu::weak]] void *omp_target_alloc(size_t, int);
[[gnu::weak]] void omp_target_free(void *, int);
[[gnu::weak]] int omp_target_memcpy(void *, const void *, size_t, size_t,
                                    size_t, int, int);
}
// NOLINTEND(readability-identifier-naming)

namespace looplift::tuning {

int currentDevice() {
  return omp_target_memcpy && omp_get_default_device() < omp_get_num_devices()
             ? omp_get_default_device()
             : -1;
}

void FreeOnDevice::operator()(long *Block) const {
  if (currentDevice() < 0)
    std::free(Block);
  else
    omp_target_free(Block, currentDevice());
}

DeviceBlock allocateOnDevice(size_t Words) {
  const size_t Size = Words * sizeof(long);
  return DeviceBlock(static_cast<long *>(
      currentDevice() < 0 ? std::malloc(Size)
                          : omp_target_alloc(Size, currentDevice())));
}

static void copy(void *To, const void *From, size_t Size, bool IsToHost) {
  const int Device = currentDevice();
  if (Device < 0 || Size == 0) {
    std::memmove(To, From, Size);
    return;
  }
  const int Host = omp_get_initial_device();
  // Only a device that has failed refuses, and then no data can be trusted.
  if (omp_target_memcpy(To, From, Size, 0, 0, IsToHost ? Host : Device,
                        IsToHost ? Device : Host) != 0)
    std::abort();
}

void copyToHost(void *To, const void *From, size_t Size) {
  copy(To, From, Size, true);
}

void copyToDevice(void *To, const void *From, size_t Size) {
  copy(To, From, Size, false);
}

} // namespace looplift::tuning
