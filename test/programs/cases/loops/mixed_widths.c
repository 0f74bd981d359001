// Counters that step by more than one towards a bound of another width or sign.
// expect: launches>=5
#include "case.h"
typedef struct { int n; double *x; } Line;
static void bump(size_t n, long m, Line *line, double *x) {
#pragma looplift offload
  {
    for (unsigned i = 0; i < n; i += 2)
      x[i] += 1;
    for (unsigned i = 1; i < m; i += 3)
      x[i] += 2;
    for (int i = 0; i < n; i += 4)
      x[i] += 3;
    for (unsigned short i = 2; i <= m - 1; i += 5)
      x[i] += 4;
    for (unsigned i = 0; i < line->n; i += 2)
      line->x[i] += 5;
  }
}
int main(void) {
  Line line = {126, filled(126, 1)};
  double *x = filled(100, 2);
  bump(100, 99, &line, x), bump(1, 0, &line, x);
  show("x", x, 100), show("line", line.x, 126);
}
