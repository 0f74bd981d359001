/* Stands between a translation and LLVM's OpenMP runtime, by the linker's
 * --wrap. The parts of a chain are its only loops with a dynamic schedule. This
 * logs them, and under REVERSE_PARTS hands them out from last to first, since
 * one thread may take all parts of a small grid before another starts. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void __real___kmpc_dispatch_init_8(void *, int32_t, int32_t, int64_t, int64_t,
                                   int64_t, int64_t);
int __real___kmpc_dispatch_next_8(void *, int32_t, int32_t *, int64_t *,
                                  int64_t *, int64_t *);

long bytes_named(const char *variable) { return atol(getenv(variable)); }

static _Thread_local int64_t last_part;

void __wrap___kmpc_dispatch_init_8(void *place, int32_t thread,
                                   int32_t schedule, int64_t first,
                                   int64_t last, int64_t step, int64_t chunk) {
  last_part = last;
  if (thread == 0)
    fprintf(stderr, "Running %ld parts of a chain\n", (long)last + 1);
  __real___kmpc_dispatch_init_8(place, thread, schedule, first, last, step,
                                chunk);
}

int __wrap___kmpc_dispatch_next_8(void *place, int32_t thread, int32_t *is_last,
                                  int64_t *first, int64_t *last,
                                  int64_t *step) {
  if (!__real___kmpc_dispatch_next_8(place, thread, is_last, first, last, step))
    return 0;
  if (getenv("REVERSE_PARTS")) {
    const int64_t begin = *first;
    *first = last_part - *last;
    *last = last_part - begin;
  }
  return 1;
}
