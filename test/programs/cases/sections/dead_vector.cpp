// A local vector whose zeros nothing reads crosses neither way.
// expect: launches>=10 to_device<=80*80*8 from_device<=80*80*8
#include "case.h"
#include <vector>
static void relax(int n, double *u) {
  std::vector<double> next(n * n);
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i * n + j] = 0.5 * (u[(i - 1) * n + j] + u[(i + 1) * n + j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] = next[i * n + j];
  }
}
int main() {
  double *u = filled(80 * 80, 1);
  relax(80, u);
  show("u", u, 80 * 80);
}
