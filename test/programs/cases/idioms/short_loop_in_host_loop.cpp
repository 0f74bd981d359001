// Each iteration fills a short array of its own and searches it on the host. The short loop is not worth a launch.
// expect: launches>=1 launches<=1
#include "case.h"
#include <algorithm>
int main() {
  const int n = 300;
  double *u = filled(8 * n, 1), *v = filled(n, 2);
#pragma looplift offload
  {
    for (int i = 0; i < 8 * n; i++)
      u[i] *= 2;
    for (int i = 0; i < n; i++) {
      double own[8];
      for (int k = 0; k < 8; k++)
        own[k] = u[8 * i + k];
      v[i] = *std::max_element(own, own + 8) + (std::min_element(own, own + 8) - own);
    }
  }
  show("v", v, n);
}
