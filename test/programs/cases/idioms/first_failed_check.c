// A check fires in many iterations. The program prints what the first one has, and its status.
// expect: launches>=3
#include "case.h"
static void age(int n, double *mass, const double *loss) {
  for (int i = 0; i < n; i++) {
    const double before = mass[i];
    mass[i] -= loss[i];
    if (mass[i] < 0) {
      printf("cell %d went from %.12g to %.12g\n", i, before, mass[i]);
      exit(0);
    }
  }
}
int main(void) {
  double *mass = filled(4000, 1), *loss = filled(4000, 2);
  for (int i = 0; i < 4000; i++)
    mass[i] += 4;
#pragma looplift offload
  for (int t = 0; t < 100; t++) {
    age(4000, mass, loss);
    printf("step %d\n", t);
  }
  puts("no check has fired");
}
