// A class template with private storage, in methods and in free functions, for several types and sizes.
// expect: launches>=20 collapse>=2
// tolerance: 1e-5
#include "case.h"
#include <string>
#include <type_traits>
#include <vector>
template <class T, int Halo = 1> class Grid {
  T spacing_ = 2;
  int n_;
  std::vector<T> cells_;

public:
  static constexpr int halo = Halo;
  explicit Grid(int n) : n_(n), cells_((n + 2 * Halo) * (n + 2 * Halo)) {
    for (std::size_t i = 0; i < cells_.size(); ++i)
      cells_[i] = T(i % 17);
  }
  T &operator()(int i, int j) { return cells_[(i + Halo) * (n_ + 2 * Halo) + j + Halo]; }
  int size() const { return n_; }
  T spacing() const { return spacing_; }
  T total() const;
};
template <class Value, int Width> Value Grid<Value, Width>::total() const {
  Value sum = 0;
#pragma looplift offload
  for (std::size_t i = Width; i < cells_.size(); ++i)
    sum += cells_[i];
  return sum;
}
template <class G> void smooth(G &u, G &v) {
#pragma looplift offload
  for (int t = 0; t < 4; ++t) {
    for (int i = 0; i < u.size(); ++i)
      for (int j = 0; j < u.size(); ++j) {
        v(i, j) = (u(i - G::halo, j) + u(i, j + G::halo)) / u.spacing();
        if constexpr (G::halo > 1)
          v(i, j) += 1;
      }
    std::swap(u, v);
  }
}
template <class G> void run() {
  G u(20), v(20);
  smooth(u, v);
  printf("%.6g\n", double(u.total()));
}
int main() { run<Grid<float>>(), run<Grid<double>>(), run<Grid<double, 3>>(), run<Grid<int, 2>>(); }
