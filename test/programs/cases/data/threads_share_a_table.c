// Each OpenMP thread runs the region on its own field, and their parts of one table overlap.
// expect: launches>=1
// flags: -fopenmp
#include "case.h"
static void run(int n, double *u, const double *source) {
#pragma looplift offload
  for (int t = 0; t < 200; t++)
    for (int i = 0; i < n; i++) u[i] = 0.5 * u[i] + source[i];
}
int main(void) {
  double *source = filled(5000, 1), *u[4];
  for (int m = 0; m < 4; m++) u[m] = filled(2000, m + 2);
#pragma omp parallel for num_threads(4)
  for (int m = 0; m < 4; m++) run(2000, u[m], source + 500 * m);
  for (int m = 0; m < 4; m++) show("u", u[m], 2000), free(u[m]);
  free(source);
}
