// A box and a star on grids of ranks, with walls, writes that are not aligned, a table along each side and a sum.
// options: --mpi
// ranks: 4 1 6 8
// expect: launches>=90 to_device<=3*45*38*27*8*2
#include "case.h"
enum { N = 45, M = 38, L = 27 };
static double u[N][M][L], v[N][M][L], flux[N][M][L], along_i[N], along_k[L];
int main(void) {
  double energy = 0;
  fill(u[0][0], N * M * L, 1), fill(v[0][0], N * M * L, 2), fill(along_i, N, 3), fill(along_k, L, 4);
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < M - 1; j++)
        for (int k = 1; k < L - 1; k++) {
          v[i][j][k] = 0.3 * u[i - 1][j - 1][k - 1] + 0.3 * u[i + 1][j + 1][k + 1] + 0.1 * along_i[i] * along_k[k];
          flux[i + 1][j][k - 1] = u[i][j + 1][k] - u[i][j - 1][k];
          energy += u[i][j][k] * u[i][j][k];
        }
    for (int i = 0; i < N; i++)
      for (int k = 0; k < L; k++)
        v[i][0][k] = v[i][1][k], v[i][M - 1][k] = v[i][M - 2][k];
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        v[i][j][0] = v[i][j][L - 2], v[i][j][L - 1] = v[i][j][1];
    for (int i = 2; i < N - 2; i++)
      for (int j = 1; j < M - 1; j++)
        for (int k = 1; k < L - 1; k++)
          u[i][j][k] = 0.2 * (v[i - 2][j][k] + v[i + 2][j][k] + v[i][j - 1][k] + v[i][j][k + 1] + flux[i][j][k]);
  }
  printf("%.12g\n", energy), show("u", u[0][0], N * M * L), show("v", v[0][0], N * M * L);
}
