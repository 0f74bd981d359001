#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include "core/Process.h"
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <strings.h>

namespace looplift::tuning {

int deviceCount() {
  // LLVM counts its devices even when it runs nothing on them.
  static const bool IsDisabled =
      strcasecmp(runtime::environmentVariable("OMP_TARGET_OFFLOAD").c_str(),
                 "disabled") == 0;
  return omp_target_memcpy && !IsDisabled ? omp_get_num_devices() : 0;
}

int currentDevice() {
  if (!omp_target_memcpy)
    return -1;
  // LLVM looks up a symbol each time that it counts, and devices never go away.
  static std::atomic<int> Count;
  const int Device = omp_get_default_device();
  if (Device >= Count)
    Count = deviceCount();
  return Device >= 0 && Device < Count ? Device : -1;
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

bool tryCopy(int Device, bool IsToHost, void *To, const void *From,
             size_t Size) {
  const int Host = omp_get_initial_device();
  return omp_target_memcpy(To, From, Size, 0, 0, IsToHost ? Host : Device,
                           IsToHost ? Device : Host) == 0;
}

static void copy(void *To, const void *From, size_t Size, bool IsToHost) {
  const int Device = currentDevice();
  if (Device < 0 || Size == 0)
    std::memmove(To, From, Size);
  // Only a device that has failed refuses, and then no data can be trusted.
  else if (!tryCopy(Device, IsToHost, To, From, Size))
    std::abort();
}

void copyToHost(void *To, const void *From, size_t Size) {
  copy(To, From, Size, true);
}

void copyToDevice(void *To, const void *From, size_t Size) {
  copy(To, From, Size, false);
}

} // namespace looplift::tuning
