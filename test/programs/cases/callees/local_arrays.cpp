// Arrays and vectors that end with a call, are returned, or are passed by value, leave nothing stale.
// expect: launches>=30
#include "case.h"
#include <array>
#include <memory>
#include <stdexcept>
#include <vector>
using Field = std::vector<double>;
static void twice(int n, const double *in, double *out) {
  for (int i = 0; i < n; i++)
    out[i] = 2 * in[i];
}
static void on_stack(Field &u, int t) {
  double work[500];
  for (int i = 0; i < 500; i += 1)
    if (rand() % 2 || true)
      work[i] = t + i;
  twice(500, work, u.data() + 10);
  twice(500, u.data(), work);
  printf("%g\n", work[20]);
}
static void in_vector(Field &u, int t) {
  Field work(u.size(), t);
  for (size_t i = 0; i < u.size(); i++)
    work[i] += u[i];
  if (t == 2)
    throw std::runtime_error("early");
  u.swap(work);
}
static Field halved(const Field &u) {
  Field result(u.size());
  for (size_t i = 0; i < u.size(); i++)
    result[i] = u[i] / 2;
  return result;
}
static double by_value(Field copy) {
  double sum = 0;
  for (double &x : copy)
    sum += x *= 3;
  return sum;
}
struct Owner {
  explicit Owner(int n) : p(new double[n]()) {}
  ~Owner() { printf("%g\n", p[3]), delete[] p; }
  double *p;
};
static void in_objects(Field &u) {
  Owner own(100);
  auto held = std::make_unique<double[]>(100);
  std::array<double, 100> fixed{};
  twice(100, u.data(), own.p), twice(100, own.p, held.get()), twice(100, held.get(), fixed.data());
  twice(100, fixed.data(), u.data());
}
int main() {
  Field u(3000, 1.5);
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    on_stack(u, t);
    try {
      in_vector(u, t);
    } catch (const std::exception &) {
      u[5] = u[600];
    }
    u = halved(u);
    printf("%.15g\n", by_value(u));
    in_objects(u);
    u.resize(u.size() + 700, t);
    twice(100, u.data(), u.data() + 3000);
    Field(u.begin(), u.end()).swap(u);
  }
  show("u", u.data(), u.size());
}
