// Updates that resemble reductions and are not: each needs the serial order.
// expect: warning launches>=1
#include "case.h"
int main(void) {
  int n = 20000, where = -1, truncated = 0, count = 0;
  double *a = filled(n, 1), *b = filled(n, 2);
  double running = 0, braced = 0, flipped = 0, mixed = 1, best = 0, crossed = 0;
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      a[i] -= 1.5;
    for (int i = 0; i < n; i++)
      b[i] = running += a[i];
    for (int i = 0; i < n; i++)
      b[i] += __extension__({ braced += a[i]; });
    for (int i = 0; i < n; i++)
      b[i] += __extension__({ __extension__({ (void)0, count++; }); });
    for (int i = 0; i < n; i++)
      flipped = a[i] - flipped;
    for (int i = 0; i < n; i++) {
      mixed += a[i];
      mixed *= 0.999;
    }
    for (int i = 0; i < n; i++)
      if (a[i] > best) {
        best = a[i];
        where = i;
      }
    for (int i = 0; i < n; i++)
      truncated += 3 * a[i] + 0.25;
    for (int i = 0; i < n; i++)
      if (a[i] > crossed)
        crossed = a[i] - 0.25;
  }
  printf("%.12g %.12g %.12g %.12g %d %d %.12g\n", running, flipped, mixed, best, where, truncated, crossed);
  show("b", b, n);
}
