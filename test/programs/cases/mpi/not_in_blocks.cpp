// Kernels that cannot be split are right all the same, and say what they cost.
// options: --mpi
// ranks: 3
// expect: warning launches>=20
// warns: any of its iterations may update any element
// warns: through pointers to rows
// warns: each rank that holds any of its output receives all that it uses
// warns: every rank receives and holds all of 'b'
#include "case.h"
#include <vector>
enum { N = 50 };
static double a[N][N], b[N][N], bins[2000];
int main() {
  std::vector<std::vector<double>> rows(N, std::vector<double>(N, 1.0));
  double total = 0;
  fill(a[0], N * N, 1);
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    for (int j = 0; j < N; j++)
      for (int i = 1; i < N; i++)
        b[i][j] = 0.5 * b[i - 1][j] + a[i][j];
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        a[i][j] = 0.25 * b[j][i] + 0.125 * b[(int)(100 * a[i][j]) % N][1];
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        bins[(int)(100 * a[i][j]) % 2000] += 1;
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        rows[i][j] += a[i][j], total += rows[i][j];
  }
  printf("%.12g\n", total), show("a", a[0], N * N), show("bins", bins, 2000), show("row", rows[7].data(), N);
}
