// An input in write-protected memory is never copied back, even around a call that might write anywhere.
// expect: launches>=3
#include "guarded.h"
static void progress(int t) { printf("step %d\n", t); }
void (*volatile hook)(int) = progress;
static void relax(int n, const double *target, double *u) {
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++)
      u[i] += 0.5 * (target[i] - u[i]);
    hook(t);
  }
}
int main(void) {
  double *target = guarded(3000, 1, GUARD_BEFORE), *u = filled(3000, 2);
  if (mprotect(target, 3000 * sizeof(double), PROT_READ))
    return 1;
  relax(3000, target, u);
  show("u", u, 3000);
}
