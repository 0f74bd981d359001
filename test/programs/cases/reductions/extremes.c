// Minima and maxima in each spelling. With no update, an infinite start must stay infinite.
// expect: launches>=2
#include "case.h"
#include <limits.h>
#include <math.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
static void extremes(int n, const double *a, double above) {
  double low = INFINITY, high = -INFINITY, tested = -INFINITY, chosen = INFINITY, negative = -9;
  int least = INT_MAX;
#pragma looplift offload
  for (int i = 0; i < n; i++)
    if (a[i] > above) {
      low = fmin(low, a[i]);
      high = fmax(a[i], high);
      if (a[i] > tested)
        tested = a[i];
      chosen = chosen < a[i] ? chosen : a[i];
      negative = MAX(negative, -a[i]);
      if (i < least)
        least = i;
    }
  printf("%.15g %.15g %.15g %.15g %.15g %d\n", low, high, tested, chosen, negative, least);
}
int main(void) {
  double *a = filled(4000, 1);
  extremes(4000, a, 1.9);
  extremes(4000, a, 5);
  extremes(0, a, 0);
}
