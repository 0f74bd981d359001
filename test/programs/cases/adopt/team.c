// One team runs the whole time loop, with `for`, `single`, a barrier and sums of its own.
// options: --from-omp
// flags: -fopenmp
// expect: launches>=21 to_device<=2*3600*8 from_device<=2*3600*8
#include "case.h"
int main(void) {
  const int n = 60;
  double *u = filled(n * n, 1), *v = filled(n * n, 2), change = 0, total = 0;
  int i, j, t, steps = 0;
#pragma omp parallel private(i, j, t) default(shared)
  {
    double mine = 0;
    for (t = 0; t < 10; t++) {
#pragma omp for nowait
      for (i = 1; i < n - 1; i++)
        for (j = 1; j < n - 1; j++)
          v[i * n + j] = 0.5 * (u[(i - 1) * n + j] + u[i * n + j + 1]);
#pragma omp barrier
#pragma omp for collapse(2) reduction(+ : change)
      for (i = 1; i < n - 1; i++)
        for (j = 1; j < n - 1; j++)
          change += v[i * n + j] - u[i * n + j];
#pragma omp single
      {
        double *old = u;
        u = v, v = old, steps++;
      }
    }
#pragma omp for
    for (i = 0; i < n * n; i++)
      mine += u[i];
#pragma omp atomic
    total += mine;
  }
  printf("%d %.9g %.12g\n", steps, change, total);
  show("u", u, n * n);
}
