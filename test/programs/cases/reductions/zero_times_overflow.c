// The determinant of a singular matrix is 0, although a thread's part of the product is out of range.
// expect: launches>=1
#include "case.h"
int main(void) {
  int n = 6000;
  double *diagonal = filled(n, 1), determinant = 1;
  for (int i = 0; i < n; i++) diagonal[i] *= 4;
  diagonal[0] = 0;
#pragma looplift offload
  for (int i = 0; i < n; i++) determinant *= diagonal[i];
  printf("%g\n", determinant);
  free(diagonal);
}
