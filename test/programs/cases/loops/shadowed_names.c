// One name for several variables, and names that generated code might want for itself.
// expect: launches>=3
#include "case.h"
static int n = 7;
static void shadows(int n, double *a, double *b, int min, int max) {
  int i = 5;
  double teams = 0.5, map = 2, to = 3;
#pragma looplift offload
  {
    for (int i = min; i < max; i++) {
      double n = a[i];
      for (int i = 0; i < 3; i++)
        n += i * teams;
      a[i] = n;
    }
    {
      double *a = b + 10;
      int n = 2000;
      for (int i = 0; i < n; i++)
        a[i] = map * a[i] + to;
    }
    for (int b = 0; b < n; b++)
      a[b] += i;
  }
}
int main(void) {
  double *a = filled(3000, 1), *b = filled(3000, 2);
  shadows(1000, a, b, n, 2900);
  show("a", a, 3000), show("b", b, 3000);
}
