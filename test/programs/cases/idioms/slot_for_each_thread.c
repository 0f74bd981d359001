// Threads leave a minimum, its position and a sum in local arrays with one element for each of them.
// flags: -fopenmp
// expect: launches>=30 to_device<=3000*8 from_device<=3000*8
#include "case.h"
#include <omp.h>
static double smallest(int n, const double *size, int *where) {
  const int threads = omp_get_max_threads();
  double least[threads];
  int at[threads];
#pragma omp parallel
  {
    const int own = omp_get_thread_num();
    double so_far = 1e30;
    int found = -1;
#pragma omp for
    for (int i = 0; i < n; i++)
      if (size[i] < so_far) {
        so_far = size[i];
        found = i;
      }
    least[own] = so_far;
    at[own] = found;
  }
  for (int t = 1; t < threads; t++)
    if (least[t] < least[0]) {
      least[0] = least[t];
      at[0] = at[t];
    }
  *where = at[0];
  return least[0];
}
static long larger(int n, const double *size, double limit) {
  int threads = omp_get_max_threads();
  long counts[threads], all = 0;
  for (int t = 0; t < threads; t++)
    counts[t] = 0;
#pragma omp parallel
  {
    int own = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < n; i++)
      if (size[i] > limit)
        counts[own]++;
  }
  for (int t = 0; t < threads; t++)
    all += counts[t];
  return all;
}
int main(void) {
  double *size = filled(3000, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    int where;
    const double least = smallest(3000, size, &where);
    printf("%d %ld\n", where, larger(3000, size, least + 0.3));
    for (int i = 0; i < 3000; i++)
      size[i] += 0.125 * least * (i % 7);
  }
  show("size", size, 3000);
}
