// Grids swapped as objects, by a member, through pointers and by a choice, with helpers that take them whole.
// expect: launches>=32 collapse>=2 to_device<=8*600*8 from_device<=8*600*8
#include "case.h"
#include <array>
#include <cassert>
#include <memory>
#include <string>
#include <vector>
class Grid {
public:
  Grid(int rows, int cols, int seed) : name_("grid"), size_{rows, cols}, cells_(rows * cols) {
    fill(cells_.data(), rows * cols, seed);
  }
  double &at(int r, int c) { return cells_[index(r, c)]; }
  const double &at(int r, int c) const { return cells_[index(r, c)]; }
  int extent(int d) const { return size_[d]; }
  void swap(Grid &other) { std::swap(size_, other.size_), cells_.swap(other.cells_); }
  void print() const { show(name_.c_str(), cells_.data(), cells_.size()); }

private:
  std::size_t index(int r, int c) const {
    assert(r >= 0 && r < size_[0] && c >= 0 && c < size_[1]);
    return static_cast<std::size_t>(r) * size_[1] + c;
  }
  std::string name_;
  std::array<int, 2> size_;
  std::vector<double> cells_;
};
static double around(const Grid &g, int r, int c) {
  return 0.25 * (g.at(r - 1, c) + g.at(r + 1, c) + g.at(r, c - 1) + g.at(r, c + 1));
}
int main() {
  Grid a(20, 30, 1), b(20, 30, 2);
#pragma looplift offload
  for (int t = 0; t < 8; ++t) {
    for (int r = 1; r < a.extent(0) - 1; ++r)
      for (int c = 1; c < a.extent(1) - 1; ++c)
        b.at(r, c) = around(a, r, c);
    if (t % 2)
      std::swap(a, b);
    else
      a.swap(b);
  }
  Grid *now = &a, *next = &b;
#pragma looplift offload
  for (int t = 0; t < 9; ++t) {
    for (int r = 1; r < now->extent(0) - 1; ++r)
      for (int c = 1; c < now->extent(1) - 1; ++c)
        next->at(r, c) = around(*now, r, c) + 1;
    std::swap(now, next);
  }
#pragma looplift offload
  for (int t = 0; t < 8; ++t) {
    const Grid &from = t % 2 ? a : b;
    Grid &to = t % 2 ? b : a;
    for (int r = 1; r < from.extent(0) - 1; ++r)
      for (int c = 1; c < from.extent(1) - 1; ++c)
        to.at(r, c) = around(from, r, c) - 1;
  }
  auto u = std::make_unique<Grid>(20, 30, 3), v = std::make_unique<Grid>(20, 30, 4);
#pragma looplift offload
  for (int t = 0; t < 7; ++t) {
    for (int r = 1; r < u->extent(0) - 1; ++r)
      for (int c = 1; c < u->extent(1) - 1; ++c)
        (*v).at(r, c) = around(*u, r, c);
    u.swap(v);
  }
  a.print(), b.print(), u->print(), v->print();
}
