// Searches that keep only a position: with ties, with a NaN at the start, and for a pivot.
// expect: launches>=44
#include "case.h"
#include <math.h>
int main(void) {
  const int n = 40;
  double *u = filled(n * n, 1);
  int *votes = (int *)calloc(n * n, sizeof *votes);
  for (int i = 0; i < n * n; i++)
    votes[i] = i * 7 % 13;
#pragma looplift offload
  {
    int first = 0, last = 0, top = 0, stuck = 5;
    for (int i = 1; i < n * n; i++)
      if (votes[i] > votes[first])
        first = i;
    for (int i = 1; i < n * n; i++) {
      if (votes[last] <= votes[i]) {
        last = i;
      }
    }
    for (int i = 0; i < n * n; i++)
      if (u[i] < u[top])
        top = i;
    for (int k = 0; k < n; k++) {
      int pivot = k;
      for (int i = k; i < n; i++)
        if (fabs(u[i * n + k]) > fabs(u[pivot * n + k]))
          pivot = i;
      printf("%d ", pivot);
    }
    u[5] = NAN;
    for (int i = 0; i < n * n; i++)
      if (u[i] > u[stuck])
        stuck = i;
    printf("%d %d %d %d\n", first, last, top, stuck);
  }
}
