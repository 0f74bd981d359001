/* What a program may ask of looplift's runtime: its own ranges and fences in
   profiles, and memory from the runtime's caches. It is valid C89 and C++, and
   is built with the flags from `looplift flags --runtime`.

   Any thread may call these, and none changes errno. Names are copied. */
#ifndef LOOPLIFT_H
#define LOOPLIFT_H

#include <stddef.h>

/* Starts and ends a named range. Ranges nest, on each thread by itself. */
#define looplift_push_range(name)                                              \
  looplift_push_range_at(name, __FILE__, __LINE__)

/* Waits for the `nowait` work and other tasks that the caller has started, and
   shows the time under this name. It waits with profiling off as well. */
#define looplift_fence(name)                                                   \
  looplift_fence_at(name, __FILE__, __LINE__, looplift_wait_for_tasks)

/* A block on the default device, for `is_device_ptr`, or on the host if there
   is no device. It is aligned to 256 bytes. The result is null if the size is
   0, or, after a message with the name and size, if there is no room. */
#define looplift_device_alloc(name, size)                                      \
  looplift_device_alloc_at(name, __FILE__, __LINE__, size)

/* The same for a staging buffer on the host. */
#define looplift_host_alloc(name, size)                                        \
  looplift_host_alloc_at(name, __FILE__, __LINE__, size)

/* Gives back either kind, which nothing may be using. Null is ignored. */
#define looplift_free(block)                                                   \
  looplift_free_at(block, __FILE__, __LINE__, looplift_wait_for_tasks)

#ifdef __cplusplus
extern "C" {
#endif

void looplift_pop_range(void);

/* Frees what the caches hold, to make room for another allocator. */
void looplift_empty_caches(void);

/* The functions behind the macros, for wrappers that pass on their caller's
   place. */
typedef void looplift_wait(int, char *, long);
void looplift_push_range_at(const char *name, const char *file, int line);
void looplift_fence_at(const char *name, const char *file, int line,
                       looplift_wait *wait);
void *looplift_device_alloc_at(const char *name, const char *file, int line,
                               size_t size);
void *looplift_host_alloc_at(const char *name, const char *file, int line,
                             size_t size);
void looplift_free_at(void *block, const char *file, int line,
                      looplift_wait *wait);

/* The runtime has no OpenMP directives of its own. */
static __inline__ __attribute__((unused)) void
looplift_wait_for_tasks(int how, char *bytes, long size) {
  (void)how;
  (void)bytes;
  (void)size;
#ifdef _OPENMP
#pragma omp taskwait
#endif
}

#ifdef __cplusplus
}
#endif

#endif
