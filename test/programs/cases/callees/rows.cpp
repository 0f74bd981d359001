// Rows behind tables of pointers stay on the device from one call to the next.
// expect: launches>=20 to_device<=2*20*1000*8+20*2048 from_device<=2*20*1000*8+1024
#include "case.h"
#include <vector>
static void spread(int rows, int cols, double **a, std::vector<std::vector<double>> &b) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      b[i][j] += 0.5 * a[i][cols - 1 - j];
}
static void gather(int rows, int cols, double **a, const std::vector<std::vector<double>> &b) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      a[i][j] = b[rows - 1 - i][j];
}
int main() {
  double **a = new double *[20];
  for (int i = 0; i < 20; i++)
    a[i] = filled(1000, i);
  std::vector<std::vector<double>> b(20, std::vector<double>(1000, 1));
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    spread(20, 1000, a, b);
    b[t][3] += a[2][t];
    gather(20, 1000, a, b);
  }
  for (int i = 0; i < 20; i++)
    show("a", a[i], 1000), show("b", b[i].data(), 1000);
}
