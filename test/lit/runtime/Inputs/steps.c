/* One event of each kind. */
#include "calls.h"
#include <errno.h>

int main(void) {
  double *a = calloc(1000, sizeof *a), sum = 0;
  looplift_push_range("solve");
  for (int step = 0; step < 3; step++) {
    errno = EDOM;
    DATA(TO, a, 8000);
    BEGIN_KERNEL("add", 0, 16000);
    assert(errno == EDOM);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 1000; i++)
      a[i] += 1;
    looplift_end_kernel();
    DATA(FROM, a, 8000);
  }
  looplift_pop_range();
  BEGIN_KERNEL("sum", 1, 8000);
#pragma omp target teams distribute parallel for map(to: a[0:1000]) reduction(+: sum)
  for (int i = 0; i < 1000; i++)
    sum += a[i];
  looplift_end_kernel();
  {
    __attribute__((cleanup(looplift_end_fallback), unused)) void *serial =
        looplift_begin_fallback("shift", __FILE__, __LINE__, "'a' and 'b' overlap");
  }
  looplift_fence("mine");
  looplift_free(looplift_host_alloc("halo", 100));
  printf("%g\n", sum);
  free(a);
}
