// Scratch space at the start of a pool leaves the rest of the pool alone.
// expect: launches>=20
#include "case.h"
static void turn(double *u, double *work) {
#pragma looplift offload scratch(work)
  {
    for (int i = 0; i < 4000; i++)
      work[i] = 0.5 * u[i];
    for (int i = 0; i < 4000; i++)
      u[i] = work[3999 - i] + 1;
  }
}
static void add(int n, double *p) {
  for (int i = 0; i < n; i++)
    p[i] = i < 4000 ? 0 : p[i] + i;
}
int main(void) {
  double *u = filled(4000, 1), *pool = filled(8000, 2), *work = pool;
#pragma looplift offload
  for (int t = 0; t < 4; t++)
    add(8000, pool), turn(u, pool);
#pragma looplift offload scratch(work)
  for (int t = 0; t < 4; t++)
    add(8000, pool), turn(u, work);
  show("u", u, 4000), show("field", pool + 4000, 4000);
}
