// Helpers use a global vector, constants in a namespace and a class, and the standard clamp, min and max.
// expect: launches>=4
#include "case.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>
namespace model {
int size = 100;
std::vector<double> speed(100);
constexpr std::array<double, 3> taps{1, -2, 1};
struct Limits {
  static constexpr double range[2] = {0.5, 3};
  double floor;
};
const Limits limits{0.75};
template <class T> class Weights {
  static constexpr std::array<T, 2> both{1, 2};

public:
  static T of(int i) { return both[i % 2]; }
};
template <class T> const T &larger(const T &a, const T &b) {
  if (a < b)
    return b;
  return a;
}
double pull(const double *u, int i) {
  double sum = 0;
  for (int k = 0; k < 3; ++k)
    sum += Weights<float>::of(i) * taps[k] * u[std::clamp(i + k - 1, 0, size - 1)];
  sum = std::clamp(sum * speed[i], Limits::range[0], Limits::range[i % 2]);
  return larger(std::max({sum, limits.floor, std::pow(u[i], 2)}), 1.5);
}
} // namespace model
int main() {
  std::vector<double> u(100), v(100);
  fill(u.data(), 100, 1), fill(model::speed.data(), 100, 2);
#pragma looplift offload
  for (int t = 0; t < 2; ++t) {
    for (int i = 0; i < model::size; ++i)
      v[i] = model::pull(u.data(), i);
    for (int i = 0; i < model::size; ++i)
      model::speed[i] += v[i];
  }
  show("v", v.data(), 100), show("speed", model::speed.data(), 100);
}
