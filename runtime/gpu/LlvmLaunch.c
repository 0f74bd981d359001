// The linker puts this in front of LLVM's launch of a kernel, in programs that
// are built for a GPU. So even a portable translation, which is the user's text
// and nothing else, says when it runs on the host.
#include "embedded/Warnings.inc"
#include <stdint.h>

enum { DefaultDevice = -1 };

int __real___tgt_target_kernel(void *Place, int64_t Device, int32_t Teams,
                               int32_t Threads, void *Kernel, void *Arguments);

/// Returns nonzero to have the caller run the kernel on the host.
int __wrap___tgt_target_kernel(void *Place, int64_t Device, int32_t Teams,
                               int32_t Threads, void *Kernel, void *Arguments) {
  const int Failed = __real___tgt_target_kernel(Place, Device, Teams, Threads,
                                                Kernel, Arguments);
  if (Failed && Device == DefaultDevice)
    looplift_warn_of_host();
  return Failed;
}
