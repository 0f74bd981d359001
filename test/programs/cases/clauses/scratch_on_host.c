// Within the region a scratch array still holds its values, for host statements too.
// expect: launches>=3
#include "case.h"
int main(void) {
  int n = 3000;
  double *a = filled(n, 1), *work = filled(n, 2), *more = filled(n, 3);
#pragma looplift offload scratch(work, more)
  {
    for (int i = 0; i < n; i++)
      work[i] = a[i] * a[i];
    printf("%.15g\n", work[17]);
    work[40] = -3;
    for (int i = 0; i < n; i++)
      more[i] = work[n - 1 - i];
    for (int i = 0; i < n; i++)
      a[i] = work[i] - 2 * more[i];
  }
  show("a", a, n);
}
