// Updates that the user made atomic, or reduced as an array, stay safe in a kernel.
// options: --from-omp
// flags: -fopenmp
// expect: launches>=3
#include "case.h"
int main(void) {
  double *u = filled(4000, 1), bins[10] = {0}, pairs[2001] = {0}, sums[4] = {0};
  long count = 0;
#pragma omp parallel for
  for (int i = 0; i < 4000; i++) {
#pragma omp atomic
    bins[(int)((u[i] - 1) * 10)] += 1;
    if (u[i] > 1.5) {
#pragma omp atomic update
      count++;
    }
  }
#pragma omp parallel for
  for (int i = 0; i < 4000; i++) {
#pragma omp atomic
    pairs[i / 2] += u[i];
  }
#pragma omp parallel for reduction(+ : sums[0:4])
  for (int i = 0; i < 4000; i++)
    sums[i % 4] += u[i];
  printf("%ld\n", count);
  show("bins", bins, 10), show("pairs", pairs, 2001), show("sums", sums, 4);
}
