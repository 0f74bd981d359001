// A macro that may exit costs nothing, and the user's own OpenMP loop only pauses the keeper.
// expect: launches>=20 to_device<=2*4000*8 from_device<=2*4000*8
#include "case.h"
#define CHECK(x) do { if (!(x)) { puts("failed"); exit(0); } } while (0)
static double *u;
static void goodbye(void) { show("u", u, 4000); }
static void step(void) {
  for (int i = 0; i < 4000; i++)
    u[i] += 1;
}
int main(void) {
  u = filled(4000, 1);
  atexit(goodbye);
#pragma looplift offload
  for (int t = 0; t < 30; t++) {
    step();
    if (t == 10) {
#pragma omp parallel for
      for (int k = 0; k < 4; k++)
        u[k] += 1;
    }
    CHECK(u[200] < 25);
  }
}
