// The OpenMP routines of whichever runtime the program has. Any may be null.
#ifndef LOOPLIFT_RUNTIME_CORE_OPENMP_H
#define LOOPLIFT_RUNTIME_CORE_OPENMP_H

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] int omp_get_num_devices();
[[gnu::weak]] int omp_get_default_device();
[[gnu::weak]] void omp_set_default_device(int);
[[gnu::weak]] int omp_get_initial_device();
// LLVM's runtime lacks these in a build without devices.
[[gnu::weak]] void *omp_target_alloc(size_t, int);
[[gnu::weak]] void omp_target_free(void *, int);
[[gnu::weak]] int omp_target_memcpy(void *, const void *, size_t, size_t,
                                    size_t, int, int);
[[gnu::weak]] int omp_target_is_present(const void *, int);
[[gnu::weak]] int omp_target_associate_ptr(const void *, const void *, size_t,
                                           size_t, int);
[[gnu::weak]] int omp_target_disassociate_ptr(const void *, int);
// GCC 12 has none of these.
[[gnu::weak]] void *omp_get_mapped_ptr(const void *, int);
[[gnu::weak]] void kmp_set_defaults(const char *);
[[gnu::weak]] void __tgt_rtl_init();
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

#endif
