// With both options, a loop that stays on the host keeps its threads.
// options: --auto --from-omp
// flags: -fopenmp -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: launches>=20 launches<=20
// keeps: #pragma omp parallel for schedule(dynamic)
// keeps: #pragma omp parallel for schedule(guided)
#include "case.h"
int main(int argc, char **argv) {
  const int n = 8999 + argc;
  double *u = filled(n, 1), *v = filled(n, 2);
  (void)argv;
#pragma omp parallel
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < n; i++)
      v[i] = 0;
    for (int t = 0; t < 20; t++) {
#pragma omp for schedule(guided)
      for (int i = 1; i < n - 1; i++)
        v[i] += u[i - 1] + u[i + 1];
    }
  }
  show("v", v, n);
}
