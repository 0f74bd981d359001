// Jumps forwards out of a region, backwards out of it, and within it.
// expect: launches>=6
#include "case.h"
static int solve(int n, double *a, int fail_at) {
  int tries = 0;
again:
  a[3] += 1;
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    for (int i = 0; i < n; i++)
      a[i] = 0.5 * a[i] + t;
    if (t == 1 && tries++ == 0)
      goto again;
    if (t == fail_at)
      goto failed;
    if (t == 0)
      goto next;
    a[5] = -a[6];
  next:;
  }
  return 0;
failed:
  a[7] *= 2;
  return tries;
}
int main(void) {
  double *a = filled(3000, 1);
  printf("%d\n", solve(3000, a, 2)), show("failed", a, 3000);
  printf("%d\n", solve(3000, a, -1)), show("finished", a, 3000);
}
