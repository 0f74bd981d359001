// memcpy and memset of arrays with rows.
// expect: launches>=15 to_device<=60*70*8 from_device<=2*60*70*8
#include "case.h"
#include <string.h>
static double a[60][70], b[60][70];
int main(void) {
  fill(&a[0][0], 60 * 70, 1);
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    memset(b, 0, sizeof b);
    for (int i = 1; i < 59; i++)
      for (int j = 1; j < 69; j++)
        b[i][j] = a[i - 1][j] + a[i][j + 1];
    memcpy(b[0], b[58], sizeof b[0]);
    memcpy(a, b, sizeof a);
  }
  show("a", &a[0][0], 60 * 70), show("b", &b[0][0], 60 * 70);
}
