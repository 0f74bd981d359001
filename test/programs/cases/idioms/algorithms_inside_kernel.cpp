// Each iteration searches and counts in a short range of its own.
// expect: launches>=1 launches<=1
#include "case.h"
#include <algorithm>
int main() {
  const int n = 300;
  double *u = filled(8 * n, 1), *v = filled(n, 2);
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    double own[8];
    for (int k = 0; k < 8; k++)
      own[k] = u[8 * i + k];
    v[i] = *std::max_element(own, own + 8) + (std::min_element(own, own + 8) - own) + std::count(own, own + 8, own[0]);
  }
  show("v", v, n);
}
