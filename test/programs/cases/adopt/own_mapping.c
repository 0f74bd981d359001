// The program keeps data on the device itself, so no loop of its host code may move there.
// options: --auto --from-omp
// flags: -fopenmp
// expect: warning launches>=1 launches<=1
// warns: keeps data on a device by directives of its own
#include "case.h"
int main(void) {
  double *a = filled(90000, 1);
#pragma omp target enter data map(to : a[0:90000])
  for (int t = 0; t < 50; t++)
    for (int i = 0; i < 90000; i++)
      a[i] += 1;
#pragma omp target update to(a[0:90000])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 90000; i++)
    a[i] *= 2;
#pragma omp target exit data map(from : a[0:90000])
  show("a", a, 90000);
}
