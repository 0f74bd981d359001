// A minimum that starts from a NaN stays NaN, which tells the program of a blow-up.
// expect: launches>=1
#include "case.h"
#include <math.h>
int main(void) {
  int n = 6000;
  double *density = filled(n, 1);
  density[0] = NAN;
  double least = density[0];
#pragma looplift offload
  for (int i = 1; i < n; i++)
    if (density[i] < least) least = density[i];
  puts(least > 0 ? "healthy" : "blown-up");
  free(density);
}
