// A scratch array crosses in neither direction, even though it is only partly written.
// expect: launches>=2 to_device<=2*6000*8 from_device<=6000*8
#include "case.h"
static void diffuse(int steps, int n, double *u, const double *k, double *flux) {
#pragma looplift offload scratch(flux)
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++)
      flux[2 * i] = 0.1 * k[i] * (u[i] - u[i - 1]);
    for (int i = 1; i < n - 1; i++)
      u[i] += flux[2 * i + 2] - flux[2 * i];
  }
}
int main(void) {
  double *u = filled(6000, 1), *k = filled(6000, 2), *flux = filled(12000, 3);
  diffuse(5, 6000, u, k, flux);
  show("u", u, 6000);
}
