// Statements use elements both before and after the kernels that they call.
// expect: launches>=30 to_device<=6*3000*8+2048 from_device<=6*3000*8+2048
#include "case.h"
#include <numeric>
static double bump(int n, double *u) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += u[i] = 0.5 * u[i] + i % 3;
  return sum / n;
}
static void total(int n, const double *u, double &into) {
  into = 0;
  for (int i = 0; i < n; i++)
    into += 1e-3 * u[i];
}
static void mean(int n, const double *u, double *into) {
  *into = 0;
  for (int i = 0; i < n; i++)
    *into += u[i] / n;
}
static double last(int n, double *u) { return bump(n, u) > 0 ? u[n - 1] : 0; }
int main() {
  double *u = filled(3000, 1);
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    u[t] += bump(3000, u);
    u[9] = 4, bump(3000, u), printf("%.15g\n", u[9]);
    total(2000, u, u[2500]);
    double average;
    mean(3000, u, &average);
    const double seen = last(3000, u) + average;
    switch (t % 2) {
    case 0:
      u[20] = seen;
      break;
    default:
      bump(3000, u);
    }
    if (std::accumulate(u, u + 3000, 0.0) > u[1])
      u[30] = std::accumulate(u + 5, u + 100, u[2]);
  }
  show("u", u, 3000);
}
