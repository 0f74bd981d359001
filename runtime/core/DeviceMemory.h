// The memory of the device that a program's kernels run on.
#ifndef LOOPLIFT_RUNTIME_CORE_DEVICEMEMORY_H
#define LOOPLIFT_RUNTIME_CORE_DEVICEMEMORY_H

#include "interface/Trial.inc"
#include <cstddef>
#include <memory>

namespace looplift::tuning {

/// The devices that kernels can run on.
int deviceCount();
/// OpenMP's default device, or -1 if kernels run in the host's own memory.
int currentDevice();

struct FreeOnDevice {
  void operator()(long *Block) const;
};
using DeviceBlock = std::unique_ptr<long, FreeOnDevice>;
/// Null if the device is full.
DeviceBlock allocateOnDevice(size_t Words);

/// Copies between the host and \p Device. Returns whether that has worked.
bool tryCopy(int Device, bool IsToHost, void *To, const void *From,
             size_t Size);
/// These are for the current device, and abort if it fails.
void copyToHost(void *To, const void *From, size_t Size);
void copyToDevice(void *To, const void *From, size_t Size);

} // namespace looplift::tuning

#endif
