// A serial outer loop stays on the host, and launches its inner loop once for each row.
// expect: launches>=12 collapse<=1
#include "case.h"
int main(void) {
  static double a[12][3000];
  fill((double *)a, 12 * 3000, 1);
#pragma looplift offload
  {
#pragma looplift serial
    for (int i = 0; i < 12; i++)
      for (int j = 0; j < 3000; j++)
        a[i][j] = a[i][j] * i + j;
  }
  show("a", (double *)a, 12 * 3000);
}
