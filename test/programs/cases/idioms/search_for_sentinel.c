// The loop's bound is far past the end of the array, which a sentinel marks.
// expect: launches>=1
#include "case.h"
int main(void) {
  double *u = filled(300, 1);
  int length;
  u[299] = -1;
#pragma looplift offload
  for (length = 0; length < 5000; length++)
    if (u[length] < 0)
      break;
  printf("%d\n", length);
}
