// The same for kernels in a called function, which decide one by one.
// options: --auto
// flags: -DLOOPLIFT_BYTE_COST=0
// expect: launches>=19 launches<=30
#include "case.h"
static void sweep(int n, const double *u, double *v) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
}
static void edge(int n, double *v) {
  for (int j = 0; j < n; j++)
    v[j] = v[n + j];
}
static void relax(int n, int steps, double *u, double *v) {
  for (int t = 0; t < steps; t++)
    sweep(n, t % 2 ? v : u, t % 2 ? u : v), edge(n, t % 2 ? u : v);
}
int main(void) {
  double *u = filled(400 * 400, 1), *v = filled(400 * 400, 2);
  relax(8, 1000, u, v);
  relax(400, 10, u, v);
  show("u", u, 400 * 400), show("v", v, 400 * 400);
}
