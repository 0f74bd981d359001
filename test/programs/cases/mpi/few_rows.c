// There are more ranks than rows. Loops run backwards and in steps, and leave values behind.
// options: --mpi
// ranks: 5 2
// expect: launches>=9
#include "case.h"
#include <string.h>
static double u[2][5][30], w[5][30];
int main(void) {
  double least = 1e300, product = 1, last = 0;
  int i = -1, any = 0;
  fill(u[0][0], 300, 1);
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (i = 3; i >= 1; i--)
      for (int j = 0; j < 30; j++)
        u[(t + 1) % 2][i][j] = 0.5 * (u[t % 2][i - 1][j] + u[t % 2][i + 1][j]);
    memcpy(w, u[(t + 1) % 2], sizeof w);
    for (int k = 0; k < 5; k += 2) {
      last = w[k][t];
      least = last < least ? last : least, product *= last, any |= last > 1.7;
    }
  }
  printf("%d %d %.12g %.12g %.12g\n", i, any, least, product, last);
  show("u", u[0][0], 300), show("w", w[0], 150);
}
