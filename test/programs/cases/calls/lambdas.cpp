// Lambdas outside the region, inside it and inside the kernel, nested, generic, and passed to a template.
// expect: launches>=14
#include "case.h"
#include <vector>
template <class F> static double twice(F f, int i) { return f(i) + f(i + 1); }
template <class F> static void each(int n, F f) {
#pragma looplift offload
  for (int i = 0; i < n; ++i)
    f(i);
}
struct Rod {
  int n = 200;
  double rate = 0.25;
  std::vector<double> u = std::vector<double>(200), next = std::vector<double>(200);
  void run() {
    double bias = 0;
    auto at = [this](int i) { return this->u[i] * rate; };
    auto around = [&](auto i) { return at(i - 1) + at(i + 1) + bias; };
#pragma looplift offload
    for (int t = 0; t < 6; ++t) {
      const auto phase = [=](int i) { return (i + t) % 3; };
      for (int i = 1; i < n - 2; ++i)
        next[i] = twice(around, i) / 2 + phase(i);
      for (int i = 0; i < n; ++i) {
        auto add = [this, i](double x) { next[i] += x; };
        add(1), add(bias);
      }
      bias += 0.5;
      u.swap(next);
    }
  }
};
int main() {
  Rod rod;
  fill(rod.u.data(), 200, 1);
  rod.run();
  std::vector<double> out(200);
  double factor = 2;
  const auto old = [factor](double x) { return factor * x; };
  factor = 3;
#pragma looplift offload
  for (int i = 0; i < 200; ++i)
    out[i] = old(rod.u[i]) + factor;
  each(199, [&out, &rod, factor](int i) { out[i] += factor * rod.u[i + 1]; });
  show("u", rod.u.data(), 200), show("out", out.data(), 200);
}
