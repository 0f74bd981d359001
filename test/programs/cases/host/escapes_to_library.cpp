// Local arrays that the library is given are within reach of unknown code.
// expect: launches>=10
#include "case.h"
#include <functional>
#include <vector>
static int compare(const void *a, const void *b) {
  return *(const double *)a < *(const double *)b ? -1 : 1;
}
int main() {
  std::vector<double> u(3000, 1), v(3000);
  fill(v.data(), 3000, 2);
  std::function<void(int)> observer = [&](int t) { printf("%.15g\n", u[t]), u[t + 9] = 0; };
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < 3000; i++)
      u[i] += v[i] = 2.5 - v[i];
    if (t % 2)
      observer(t);
    else
      qsort(v.data(), 3000, sizeof(double), compare);
  }
  show("u", u.data(), 3000), show("v", v.data(), 3000);
}
