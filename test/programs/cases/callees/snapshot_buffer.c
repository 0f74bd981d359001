// A snapshot goes through a buffer of its own. Only the field that it shows comes back for it.
// expect: launches>=30 to_device<=2*6000*8 from_device<=5*6000*8
#include "case.h"
static int calls;
static void snapshot(const int n, const double *u) {
  if (++calls % 10 != 0)
    return;
  float *buffer = malloc(n * sizeof *buffer);
  float sum = 0;
  for (int i = 0; i < n; i++)
    buffer[i] = sum = 0.5f * sum + u[i];
  printf("%g\n", buffer[n - 1]);
  free(buffer);
}
int main(void) {
  double *u = filled(6000, 1), *v = filled(6000, 2);
#pragma looplift offload
  for (int t = 0; t < 30; t++) {
    for (int i = 0; i < 6000; i++)
      u[i] += v[i] *= 0.9;
    snapshot(6000, u);
  }
  show("u", u, 6000), show("v", v, 6000);
}
