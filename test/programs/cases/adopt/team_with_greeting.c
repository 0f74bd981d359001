// A team starts by counting its threads. That part keeps them, and its loops become kernels.
// options: --from-omp
// flags: -fopenmp
// expect: launches>=8 to_device<=2*5000*8
// keeps: omp_get_num_threads
#include "case.h"
#include <omp.h>
static void add(int n, double *u, const double *v) {
#pragma omp for
  for (int i = 0; i < n; i++)
    u[i] += 0.5 * v[i];
}
int main(void) {
  double *u = filled(5000, 1), *v = filled(5000, 2);
  int threads = 0;
  omp_set_num_threads(3);
#pragma omp parallel
  {
#pragma omp master
    threads = omp_get_num_threads();
    for (int t = 0; t < 4; t++)
      add(5000, u, v), add(5000, v, u);
  }
  printf("%d\n", threads);
  show("u", u, 5000);
}
