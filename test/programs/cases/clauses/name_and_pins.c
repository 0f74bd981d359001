// Pinned choices on a continued pragma line.
// expect: launches>=1 collapse>=2 collapse<=2
// keeps: num_teams(4)
// keeps: thread_limit(64)
#include "case.h"
enum { N = 18 };
static double a[N][N][N], b[N][N][N];
int main(void) {
  fill((double *)a, N * N * N, 1), fill((double *)b, N * N * N, 2);
#pragma looplift offload name("shift") collapse(2) \
                         teams(4) threads(64) // measured elsewhere
  for (int i = 0; i < N - 1; i++)
    for (int j = 0; j < N; j++)
      for (int k = 1; k < N; k++)
        b[i][j][k] = a[i + 1][j][k - 1];
  show("b", (double *)b, N * N * N);
}
