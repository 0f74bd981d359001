// An unused array's empty section points into the written one, which must still come back.
// expect: launches>=2
#include "case.h"
static void blend(int n, int use, const double *in, double *out) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    out[i] = use ? in[i + 1] : out[i] + 1;
}
int main(void) {
  double *a = filled(4000, 1), *b = filled(4000, 2);
  blend(3000, 1, b, a), show("used", a, 4000);
  blend(3000, 0, a + 5, a), show("unused", a, 4000);
}
