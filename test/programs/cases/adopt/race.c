// The claim is disproved.
// options: --from-omp
// flags: -fopenmp
// expect: error
#include "case.h"
int main(void) {
  double *u = filled(600, 1);
#pragma omp parallel for
  for (int i = 1; i < 600; i++)
    u[i] += u[i - 1];
  show("u", u, 600);
}
