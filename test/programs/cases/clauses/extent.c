// A table read at a position that depends on the data, with an extent that does not start at zero.
// expect: launches>=2
#include "guarded.h"
static void look_up(int n, int first, int count, const double *table, const double *x, double *y) {
#pragma looplift offload extent(table[first:count])
  for (int i = 0; i < n; i++)
    y[i] = table[first + (int)((x[i] - 1) * count)];
}
int main(void) {
  double *x = filled(3000, 1), *y = filled(3000, 2);
  look_up(3000, 5, 64, guarded(64, 3, GUARD_BEFORE) - 5, x, y), show("y", y, 3000);
  look_up(3000, -9, 100, guarded(100, 4, GUARD_AFTER) + 9, x, y), show("y", y, 3000);
}
