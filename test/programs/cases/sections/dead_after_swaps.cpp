// Of two arrays that trade places, only the one that is read afterwards comes back.
// expect: launches>=15 to_device<=6*4000*8 from_device<=2*2*4000*8
#include "case.h"
#include <vector>
static void vectors(int steps) {
  std::vector<double> u(4000, 1), next(4000, 2);
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < 3999; i++)
      next[i] = 0.5 * (u[i - 1] + u[i + 1]) + i;
    u.swap(next);
  }
  show("u", u.data(), 4000);
}
static void pointers(int steps) {
  double *u = filled(4000, 1), *next = (double *)malloc(4000 * sizeof(double));
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 4000; i++)
      next[i] = u[3999 - i] + i;
    std::swap(u, next);
  }
  show("u", u, 4000);
  free(u), free(next);
}
int main() { vectors(3), vectors(4), pointers(4), pointers(5); }
