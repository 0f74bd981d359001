// Products in a class and in a template, at sizes that no tile divides.
// expect: launches>=3
#include "case.h"
#include <vector>
struct Gram {
  int n, depth;
  std::vector<double> a, c;
  void update(double scale) {
#pragma looplift offload
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j <= i; ++j)
        c[i * n + j] *= 0.5;
      for (int k = 0; k < depth; ++k)
        for (int j = 0; j <= i; ++j)
          c[i * n + j] += scale * a[i * depth + k] * a[j * depth + k];
    }
  }
};
template <typename T> double multiply(int n, int depth) {
  std::vector<T> a(n * depth), b(depth * n), c(n * n);
  for (int i = 0; i < n * depth; ++i)
    a[i] = T(i % 7), b[i] = T(i % 5);
#pragma looplift offload
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      const T *row = a.data() + i * depth;
      T sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += row[k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  double total = 0;
  for (int i = 0; i < n * n; ++i)
    total += double(c[i]) * (i % 11);
  return total;
}
int main() {
  Gram g{139, 301, std::vector<double>(139 * 301), std::vector<double>(139 * 139)};
  fill(g.a.data(), 139 * 301, 1), fill(g.c.data(), 139 * 139, 2);
  g.update(1.5);
  show("c", g.c.data(), 139 * 139);
  printf("%.15g %.15g\n", multiply<float>(67, 259), multiply<double>(401, 13));
}
