// No annotation at all: the time loop is found as the region.
// options: --auto
// flags: -DLOOPLIFT_BYTE_COST=0
// expect: launches>=16 to_device<=4*300*300*8 from_device<=4*300*300*8
#include "case.h"
enum { N = 300 };
static double a[N][N], b[N][N];
int main(void) {
  fill(&a[0][0], N * N, 1), fill(&b[0][0], N * N, 2);
  for (int t = 0; t < 8; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        a[i][j] = 0.25 * (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]);
  }
  show("a", &a[0][0], N * N);
}
