// A CSR product and a gather between swapped vectors take their extents from the containers.
// expect: launches>=10 to_device<=300*12+101*4+2*100*8+400
#include "case.h"
#include <vector>
struct Sparse {
  std::vector<int> start{0}, column;
  std::vector<double> value;
};
int main() {
  const int n = 100;
  Sparse a;
  std::vector<int> partner;
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < i % 4 + 1; ++k)
      a.column.push_back((i * 7 + k * 13) % n), a.value.push_back(0.1 * (k + 1));
    a.start.push_back(a.column.size()), partner.push_back(i * 31 % n);
  }
  std::vector<double> x(n), y(n);
  fill(x.data(), n, 1);
#pragma looplift offload
  for (int t = 0; t < 5; ++t) {
    for (int i = 0; i < n; ++i) {
      double sum = 0;
      for (int k = a.start[i]; k < a.start[i + 1]; ++k)
        sum += a.value[k] * x[a.column[k]];
      y[i] = sum;
    }
    for (int i = 0; i < n; ++i)
      x[i] = y[partner[i]];
    std::swap(x, y);
  }
  show("x", x.data(), n), show("y", y.data(), n);
}
