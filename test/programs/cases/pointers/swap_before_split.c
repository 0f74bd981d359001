// A later residency names an array by the temporary of a swap, which must still be in scope.
// expect: launches>=3
#include "case.h"
static void run(int n, double *a, double *b) {
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      a[i] += b[i];
    double *held = b;
    b = a;
    a = held;
    for (int i = 0; i < n; i++)
      b[i] *= 2;
    n -= rand() % 7;
    for (int i = 0; i < n; i++)
      a[i] -= 1;
  }
}
int main(void) {
  double *a = filled(3000, 1), *b = filled(3000, 2);
  run(3000, a, b);
  show("a", a, 3000), show("b", b, 3000);
}
