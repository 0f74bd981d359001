// Loop headers and a whole statement from macros.
// expect: launches>=2
// keeps: FOR(j, 1, m - 1)
#include "case.h"
#define FOR(v, from, to) for (int v = (from); v < (to); v++)
#define EACH_CELL FOR(i, 0, n) FOR(j, 0, m)
#define AT(p, i, j) p[(i) * m + (j)]
#define RELAX(to, from) do { to = 0.5 * (to + from); } while (0)
static void smooth(int n, int m, double *a, double *b) {
#pragma looplift offload
  {
    FOR(i, 1, n - 1)
      FOR(j, 1, m - 1)
        AT(b, i, j) = 0.5 * (AT(a, i - 1, j) + AT(a, i, j + 1));
    EACH_CELL RELAX(AT(a, i, j), AT(b, i, j));
  }
}
int main(void) {
  double *a = filled(50 * 60, 1), *b = filled(50 * 60, 2);
  smooth(50, 60, a, b);
  show("a", a, 3000), show("b", b, 3000);
}
