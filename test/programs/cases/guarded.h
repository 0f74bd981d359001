/* Arrays that lie against an inaccessible page, so that a copy of one element
 * too many crashes. */
#ifndef GUARDED_H
#define GUARDED_H
#include "case.h"
#include <sys/mman.h>
#include <unistd.h>

enum edge { GUARD_BEFORE, GUARD_AFTER };

static inline double *guarded(long n, int seed, enum edge edge) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE),
               bytes = (size_t)n * sizeof(double);
  const size_t open = (bytes + page - 1) / page * page, closed = 16 * page;
  char *all = (char *)mmap(NULL, open + 2 * closed, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED || mprotect(all + closed, open, PROT_READ | PROT_WRITE))
    abort();
  double *p =
      (double *)(all + closed + (edge == GUARD_AFTER ? open - bytes : 0));
  fill(p, n, seed);
  return p;
}
#endif
