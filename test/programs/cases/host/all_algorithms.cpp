// Each algorithm is a kernel, also inside a larger expression.
// expect: launches>=60 to_device<=3*5000*8+4096 from_device<=3*5000*8+4096
// flags: -std=c++17
#include "case.h"
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>
int main() {
  const int n = 5000;
  std::vector<double> u(n), v(n);
  double *w = filled(n, 3);
  fill(u.data(), n, 1), fill(v.data(), n, 2);
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    std::fill_n(w + 10, n / 2, t);
    std::for_each(u.begin(), u.end(), [&](double &x) { x = std::sqrt(x + t); });
    std::transform(u.begin(), u.end(), w, v.begin(), std::plus<>());
    std::copy_n(v.cbegin() + 1, n - 1, w);
    std::transform(v.begin() + 1, v.end() - 1, u.begin() + 1, std::negate<double>());
    std::transform(u.begin(), u.end(), u.begin(), [](double x) { return std::fabs(x); });
    const double norm = std::sqrt(std::inner_product(u.begin(), u.end(), v.begin(), 0.0));
    const double most = std::accumulate(w, w + n, 0.0, [](double a, double b) { return std::max(a, b); });
    printf("%.15g %.15g %.15g\n", norm, most, std::reduce(v.begin(), v.end()) + u[3]);
    if (std::transform_reduce(w, w + n, 0.0, std::plus<>(), [](double x) { return x * x; }) > 1e5)
      u[7] = 0;
  }
  show("u", u.data(), n), show("v", v.data(), n), show("w", w, n);
}
