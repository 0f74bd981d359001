// Bodies that change their own counter or bound.
// expect: warning
// warns: stays on the host
#include "case.h"
int main(void) {
  int n = 3000;
  double *a = filled(n, 1);
#pragma looplift offload
  {
    for (int i = 0; i < n; i++) {
      a[i] += 1;
      if (a[i] > 2.8)
        i++;
    }
    for (int i = 0; i < n; i++) {
      a[i] *= 2;
      if (a[i] > 5.9)
        n--;
    }
  }
  printf("%d\n", n);
  show("a", a, 3000);
}
