// The inner counter is shared. The kernel mends that, and says so.
// options: --from-omp
// expect: warning launches>=1
// warns: race in an OpenMP loop: its threads share 'j'
#include "case.h"
int main(void) {
  double *u = filled(3600, 1);
  int i, j;
#pragma omp parallel for
  for (i = 0; i < 60; i++)
    for (j = 0; j < 60; j++)
      u[i * 60 + j] *= j;
  show("u", u, 3600);
}
