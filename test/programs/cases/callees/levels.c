// A function names two levels of a multigrid through pointers into the array of levels.
// expect: launches>=50 to_device<=2*7500*8+4096 from_device<=2*7500*8
#include "case.h"
struct level {
  int n;
  double *u, *f;
};
static void cycle(struct level *levels, int k) {
  struct level *fine = &levels[k];
  for (int i = 0; i < fine->n; i++)
    fine->u[i] = 0.5 * (fine->u[i] + fine->f[i]);
  if (k == 3)
    return;
  struct level *coarse = levels + k + 1;
  for (int i = 0; i < coarse->n; i++)
    coarse->f[i] = fine->u[2 * i];
  cycle(levels, k + 1);
  for (int i = 0; i < fine->n; i++)
    fine->u[i] += 0.1 * coarse->u[i / 2];
}
int main(void) {
  struct level levels[4];
  for (int k = 0; k < 4; k++)
    levels[k] = (struct level){4000 >> k, filled(4000 >> k, k), filled(4000 >> k, 9)};
#pragma looplift offload
  for (int t = 0; t < 5; t++)
    cycle(levels, 0);
  show("u", levels[0].u, 4000), show("f", levels[3].f, 500);
}
