// How the plain OpenMP versions divide a range of rows or columns.

#ifndef BENCHMARKS_SHARE_H
#define BENCHMARKS_SHARE_H

#include <omp.h>

struct range {
  long first, end;
};

// One of `parts` nearly equal pieces of [first, end). It may be empty.
static inline struct range piece(long first, long end, long part, long parts) {
  long length = end > first ? end - first : 0;
  return (struct range){first + length * part / parts,
                        first + length * (part + 1) / parts};
}

// The calling thread's piece.
static inline struct range own_share(long first, long end) {
  return piece(first, end, omp_get_thread_num(), omp_get_num_threads());
}

// Into how many strips a 3-D sweep cuts its planes, so that the `planes` it
// reads at once fit in a core's own cache.
static inline long count_strips(long planes, long plane_bytes) {
  const long cache_bytes = 256 * 1024;
  return 1 + planes * plane_bytes / cache_bytes;
}

#endif
