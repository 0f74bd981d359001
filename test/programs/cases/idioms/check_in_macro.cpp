// The check is in a macro, inside a nest, and fires in the third step.
// expect: launches>=3 launches<=3
#include "case.h"
#include <vector>
#define REQUIRE(test) do { if (!(test)) { fprintf(stdout, "%s fails at %d, %d\n", #test, i, j); exit(0); } } while (0)
int main() {
  const int n = 50;
  std::vector<double> u(n * n);
  fill(u.data(), n * n, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        u[i * n + j] *= 2;
        REQUIRE(u[i * n + j] < 12);
      }
  puts("no check has fired");
}
