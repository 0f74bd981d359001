// Row proxies, row pointers, getters and setters, base classes, halos and iterators of the user's own.
// expect: launches>=5 collapse>=2
#include "case.h"
#include <vector>
class Shape {
protected:
  Shape(int nx, int ny) : nx_(nx), ny_(ny) {}
  int nx_, ny_;

public:
  virtual ~Shape() {}
  int nx() const { return nx_; }
  int ny() const { return ny_; }
};
class Matrix : public Shape {
  double *data_;

public:
  Matrix(int nx, int ny) : Shape(nx, ny), data_(filled(nx * ny, nx)) {}
  ~Matrix() override { free(data_); }
  double *operator[](int i) { return data_ + i * ny_; }
  double get(int i, int j) const { return data_[i * ny_ + j]; }
  void set(int i, int j, double x) { data_[i * ny_ + j] = x; }
  double *begin() { return data_; }
  double *end() { return data_ + nx_ * ny_; }
};
struct Index {
  int i, j;
  Index operator+(Index other) const { return {i + other.i, j + other.j}; }
};
class Haloed {
  struct Row {
    Haloed &grid;
    int i;
    double &operator[](int j) const { return grid[Index{i, j}]; }
  };
  int n_, halo_ = 2;
  std::vector<double> cells_;

public:
  explicit Haloed(int n) : n_(n), cells_((n + 4) * (n + 4)) { fill(cells_.data(), cells_.size(), 3); }
  double &operator[](Index at) { return cells_[(at.i + halo_) * (n_ + 2 * halo_) + at.j + halo_]; }
  Row operator[](int i) { return Row{*this, i}; }
  auto begin() { return cells_.begin(); }
  auto end() { return cells_.end(); }
};
int main() {
  Matrix m(24, 24), k(25, 24);
  Haloed h(24);
  double sum = 0;
#pragma looplift offload
  {
    for (int i = 0; i < m.nx(); ++i)
      for (int j = 0; j < m.ny(); ++j)
        m[i][j] += h[i - 2][j] + h[Index{i, j} + Index{0, 2}];
    for (int i = 1; i < k.nx(); ++i)
      for (int j = 0; j < k.ny(); ++j)
        k.set(i, j, m.get(i - 1, j) * 2);
    for (int i = 0; i < 24; ++i) {
      auto row = h[i];
      const double *source = k[i];
      for (int j = 0; j < 24; ++j)
        row[j] = source[j];
    }
    for (double &x : m)
      x -= 1;
    for (double x : h)
      sum += x;
  }
  show("m", m.begin(), 576), show("k", k.begin(), 600), show("h", &*h.begin(), 784), show("sum", &sum, 1);
}
