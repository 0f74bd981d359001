// A scalar that every iteration replaces only if a switch is on, and whose last value is printed.
// expect: launches>=2
#include "case.h"
static void relax(int n, int m, int adaptive, const double *strain, double *stress) {
  double rate = 0.25;
#pragma looplift offload
  for (int j = n - 1; j >= 0; j--)
    for (int i = 0; i < m; i++) {
      if (adaptive)
        rate = 1 / (1 + strain[j * m + i]);
      stress[j * m + i] += rate * (strain[j * m + i] - stress[j * m + i]);
    }
  show("rate", &rate, 1);
}
int main(void) {
  double *strain = filled(1600, 1), *stress = filled(1600, 2);
  relax(40, 40, 0, strain, stress);
  relax(40, 40, 1, strain, stress);
  relax(40, 0, 1, strain, stress);
  show("stress", stress, 1600);
}
