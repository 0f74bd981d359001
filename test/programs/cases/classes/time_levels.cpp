// Grids as time levels in an array, picked by the step directly and through references.
// expect: launches>=18 collapse>=2 to_device<=5*600*8+2*400*8+1024
#include "case.h"
#include <array>
#include <vector>
class Grid {
  int rows_, cols_;
  std::vector<double> cells_;

public:
  explicit Grid(int seed) : rows_(20), cols_(30), cells_(600) { fill(cells_.data(), 600, seed); }
  double &operator()(int r, int c) { return cells_[r * cols_ + c]; }
  int rows() const { return rows_; }
  int cols() const { return cols_; }
};
int main() {
  std::array<Grid, 2> u{Grid(1), Grid(2)};
#pragma looplift offload
  for (int t = 0; t < 6; ++t)
    for (int r = 1; r < u[0].rows() - 1; ++r)
      for (int c = 1; c < u[t % 2].cols() - 1; ++c)
        u[(t + 1) % 2](r, c) = 0.5 * (u[t % 2](r - 1, c) + u[t % 2](r, c + 1));
  std::vector<Grid> wave{Grid(3), Grid(4), Grid(5)};
#pragma looplift offload
  for (int t = 0; t < 6; ++t) {
    Grid &past = wave[t % 3], &now = wave[(t + 1) % 3], &next = wave[(t + 2) % 3];
    for (int r = 1; r < now.rows() - 1; ++r)
      for (int c = 1; c < now.cols() - 1; ++c)
        next(r, c) = now(r + 1, c) + now(r, c - 1) - past(r, c);
  }
  static double plain[2][20][20];
  fill(&plain[0][0][0], 800, 6);
#pragma looplift offload
  for (int t = 0; t < 6; ++t) {
    auto &from = plain[t % 2], &to = plain[1 - t % 2];
    for (int r = 1; r < 20; ++r)
      for (int c = 1; c < 20; ++c)
        to[r][c] = from[r - 1][c - 1] + 1;
  }
  show("u", &u[0](0, 0), 600), show("u", &u[1](0, 0), 600), show("plain", &plain[0][0][0], 800);
  for (Grid &level : wave)
    show("wave", &level(0, 0), 600);
}
