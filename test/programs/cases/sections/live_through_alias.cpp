// These arrays look dead after their regions, but are read through other names, or on the next run.
// expect: launches>=6
#include "case.h"
#include <utility>
static void halves() {
  double *u = filled(4000, 1), *next = u + 2000;
#pragma looplift offload
  for (int t = 0; t < 2; t++) {
    for (int i = 0; i < 2000; i++)
      next[i] = u[1999 - i] + i;
    std::swap(u, next);
  }
  show("both", u, 4000);
}
static void again() {
  double *sum = (double *)calloc(2000, sizeof(double)), total = 0;
  for (int k = 0; k < 3; k++) {
#pragma looplift offload
    for (int i = 0; i < 2000; i++)
      total += sum[i] += i;
  }
  printf("%.15g\n", total);
}
static double *kept;
static void keep(double *p) { kept = p; }
static void escaped() {
  double *work = (double *)malloc(2000 * sizeof(double));
  keep(work);
#pragma looplift offload
  for (int i = 0; i < 2000; i++)
    work[i] = i;
}
int main() { halves(), again(), escaped(), show("kept", kept, 2000); }
