// A call that cannot be seen into keeps its loop on the host, and the reason names it.
// expect: warning
// warns: rand
#include "case.h"
int main(void) {
  double *a = filled(3000, 1);
#pragma looplift offload
  for (int i = 0; i < 3000; i++)
    a[i] += rand() % 8;
  show("a", a, 3000);
}
