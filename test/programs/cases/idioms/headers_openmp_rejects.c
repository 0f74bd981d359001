// Headers that OpenMP does not accept as they stand.
// expect: launches>=3 launches<=3
#include "case.h"
static int advance(int n, double *a, int i, int k) {
#pragma looplift offload
  {
    for (; i < n; i++) a[i] += 1;
    for (int j = 0; j < n; j++, k++) a[j] += k;
    while (n--) a[n] -= n;
  }
  return i + k + n;
}
int main(void) {
  double *a = filled(300, 1);
  printf("%d\n", advance(300, a, 7, 3));
  show("a", a, 300);
}
