// Red-black sweeps in place, by a test of parity and by a start that depends on it.
// expect: launches>=12 to_device<=61*61*8 from_device<=61*61*8
#include "case.h"
static void relax(int n, double u[n][n]) {
#pragma looplift offload
  for (int t = 0; t < 3; t++)
    for (int colour = 0; colour < 2; colour++) {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          if ((i + j) % 2 == colour)
            u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
      for (int i = 1; i < n - 1; i++)
        for (int j = 1 + ((i + colour) & 1); j < n - 1; j += 2)
          u[i][j] = 0.3 * (u[i - 1][j] + u[i + 1][j]) + 0.2 * (u[i][j - 1] + u[i][j + 1]);
    }
}
int main(void) {
  double *u = filled(61 * 61, 1);
  relax(61, (double (*)[61])u);
  show("u", u, 61 * 61);
}
