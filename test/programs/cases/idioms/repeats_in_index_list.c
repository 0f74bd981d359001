// An index list is a set in the first steps, and then has a repeat, for which the loop runs on the host.
// expect: launches>=5 launches<=5
#include "case.h"
static void place(int n, const int *to, const double *in, double *out) {
  for (int i = 0; i < n; i++)
    out[to[i]] = 0.5 * out[to[i]] + in[i];
}
int main(void) {
  const int n = 1000;
  int *to = malloc(n * sizeof *to);
  double *in = filled(n, 1), *out = filled(n, 2);
  for (int i = 0; i < n; i++)
    to[i] = i * 7 % n;
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    if (t == 5)
      to[900] = to[3];
    place(n, to, in, out);
  }
  show("out", out, n);
}
