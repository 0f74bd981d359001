// A loop's bound may be far past the end of the array, which a sentinel marks. Only the last search is a kernel.
// expect: launches>=1 launches<=1
#include "case.h"
static double table[200];
int main(void) {
  double *u = filled(300, 1);
  int length;
  u[299] = table[199] = -1;
#pragma looplift offload
  for (length = 0; length < 5000; length++)
    if (u[length] < 0)
      break;
  printf("%d\n", length);
  const int bound = length + 4000;
#pragma looplift offload
  for (length = 0; length < bound; length++)
    if (table[length] < 0)
      break;
  printf("%d\n", length);
#pragma looplift offload
  for (length = 0; length < 300; length++)
    if (u[length] < 0)
      break;
  printf("%d\n", length);
}
