// A local subscript that is assigned again, and a private array that is only partly rewritten.
// expect: warning launches>=1
#include "case.h"
int main(void) {
  int n = 20000;
  double *a = filled(n + 1, 1), *b = filled(n + 1, 2), window[2] = {1, 2};
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      b[i] += a[i];
    for (int i = 0; i < n; i++) {
      int at = i;
      double value = a[at];
      at++;
      a[at] = 0.999 * value + 0.01 * b[i];
    }
    for (int i = 0; i < n; i++) {
      window[i % 2] = a[i];
      b[i] = window[0] - 2 * window[1];
    }
  }
  show("a", a, n + 1), show("b", b, n + 1), show("window", window, 2);
}
