// What LlvmLaunch.c does, for GCC's runtime, which falls back by itself.
#include "embedded/Warnings.inc"
#include <stddef.h>

int omp_get_num_devices(void);
void __real_GOMP_target_ext(int Device, void (*Kernel)(void *), size_t Count,
                            void **Addresses, size_t *Sizes,
                            unsigned short *Kinds, unsigned Flags,
                            void **Dependences, void **Arguments);

void __wrap_GOMP_target_ext(int Device, void (*Kernel)(void *), size_t Count,
                            void **Addresses, size_t *Sizes,
                            unsigned short *Kinds, unsigned Flags,
                            void **Dependences, void **Arguments) {
  if (omp_get_num_devices() == 0)
    looplift_warn_of_host();
  __real_GOMP_target_ext(Device, Kernel, Count, Addresses, Sizes, Kinds, Flags,
                         Dependences, Arguments);
}
