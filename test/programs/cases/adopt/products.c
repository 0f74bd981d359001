// Two products run once, but reuse their data. They share a region, so the first result stays.
// options: --auto
// flags: -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: launches>=2 to_device<=5*96*96*8
#include "case.h"
enum { N = 96 };
static double a[N][N], b[N][N], c[N][N], d[N][N], e[N][N];
int main(void) {
  fill(a[0], N * N, 1), fill(b[0], N * N, 2), fill(d[0], N * N, 3);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        e[i][j] += c[i][k] * d[k][j];
  show("e", e[0], N * N);
}
