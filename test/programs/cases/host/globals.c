// Global sizes, pointers, coefficients and a table, some of which a called function changes.
// expect: launches>=4
#include "case.h"
int cells = 2000;
double *field, *spare, gain = 0.5;
static const double weights[3] = {0.25, 0.5, 0.25};
static double bias[2] = {0.1, 0.2};
static void between_steps(void) {
  double *old = field;
  field = spare, spare = old;
  gain += 0.125, cells += 300, bias[1] += 1;
}
int main(void) {
  double *first = field = filled(4000, 1), *second = spare = filled(4000, 2);
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    for (int i = 1; i < cells - 1; i++)
      spare[i] = gain * (weights[0] * field[i - 1] + weights[1] * field[i] + weights[2] * field[i + 1]) + bias[i % 2];
    between_steps();
  }
  show("first", first, 4000), show("second", second, 4000);
}
