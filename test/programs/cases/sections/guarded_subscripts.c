// Conditions keep each subscript in range, so a section that ignores them reaches a closed page.
// expect: launches>=8
#include "guarded.h"
static void neighbours(int n, const double *in, double *out) {
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0);
    for (int i = 0; i < n; i++) {
      if (i == 0)
        continue;
      out[i] += in[i - 1];
    }
    for (int i = -2; i < n + 2; i++)
      if (i < 0 || i >= n) {
      } else
        out[i] *= in[i];
    for (int i = 0; i < n; i++)
      if (i != n - 1 && in[i + 1] > 1.5)
        out[i] -= 1;
  }
}
int main(void) {
  for (enum edge edge = GUARD_BEFORE; edge <= GUARD_AFTER; edge++) {
    double *in = guarded(3000, 1, edge), *out = guarded(3000, 2, edge);
    neighbours(3000, in, out), show("out", out, 3000);
  }
}
