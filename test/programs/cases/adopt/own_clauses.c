// Kernels of the user keep their clauses. Their maps give way to the sections that are used.
// options: --from-omp
// flags: -fopenmp
// expect: launches>=30 to_device<=2*2500*8 from_device<=2*2500*8
// keeps: collapse(2) num_teams(2) thread_limit(3)
// keeps: reduction(max : change)
// keeps: #pragma omp parallel for simd
#include "case.h"
int main(void) {
  const int n = 50, room = 4 * n * n;
  double *a = filled(room, 1), *b = filled(room, 2), change = 0;
  for (int t = 0; t < 10; t++) {
#pragma omp target teams distribute parallel for collapse(2) num_teams(2) thread_limit(3) \
    map(to : a[0:room]) map(tofrom : b[0:room])
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = 0.5 * (a[(i - 1) * n + j] + a[(i + 1) * n + j]);
    change = 0;
#pragma omp target data map(to : a[0:room], b[0:room])
    {
#pragma omp target map(tofrom : change)
#pragma omp teams distribute parallel for reduction(max : change)
      for (int i = n; i < n * n - n; i++)
        change = b[i] - a[i] > change ? b[i] - a[i] : change;
    }
#pragma omp target teams distribute map(a[0:room], b[0:room])
    for (int i = 1; i < n - 1; i++) {
#pragma omp parallel for simd
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = b[i * n + j];
    }
  }
  printf("%.12g\n", change), show("a", a, room), show("b", b, room);
}
