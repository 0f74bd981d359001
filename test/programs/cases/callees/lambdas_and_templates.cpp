// Lambdas and templates hold the kernels, and a loop over three fields calls them.
// expect: launches>=40 to_device<=3*4000*8+4000*4 from_device<=3*4000*8+4000*4
#include "case.h"
#include <span>
#include <vector>
// flags: -std=c++20
template <class T> static void damp(std::span<T> field, T by) {
  for (size_t i = 0; i < field.size(); i++)
    field[i] *= by;
}
template <class Body> static void for_all(int n, Body body) {
  for (int i = 0; i < n; i++)
    body(i);
}
int main() {
  std::vector<std::vector<double>> fields(3, std::vector<double>(4000, 1));
  std::vector<float> weights(4000, 2);
  auto add = [&](std::vector<double> &field) {
    for (int i = 0; i < 4000; i++)
      field[i] += weights[i] + i;
  };
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    for (int f = 0; f < 3; f++) {
      add(fields[f]);
      damp<double>(fields[f], 0.5);
    }
    damp<float>(weights, 1.5f);
    float *w = weights.data();
    for_all(4000, [=](int i) { w[i] += t; });
  }
  for (const auto &field : fields)
    show("field", field.data(), 4000);
  printf("%g\n", weights[17]);
}
