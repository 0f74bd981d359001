// Sums into one element of a global array, and into bins that a helper picks.
// expect: launches>=2
#include "case.h"
static double totals[4];
static int bins[8];
static void count(int *into, double x) { into[(int)(x * 4)]++; }
int main(int argc, char **argv) {
  double *x = filled(5000, 1);
  (void)argv;
#pragma looplift offload
  {
    for (int i = 0; i < 5000; i++)
      totals[argc] += x[i];
    for (int i = 0; i < 5000; i++)
      count(bins, x[i]);
  }
  show("totals", totals, 4);
  for (int i = 0; i < 8; i++)
    printf("%d\n", bins[i]);
}
