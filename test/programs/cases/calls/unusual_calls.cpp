// Members of what calls return, a default argument, a static member, lambdas without captures, and a region in a lambda.
// expect: launches>=5
#include "case.h"
#include <memory>
#include <vector>
struct Cell {
  double density, speed;
};
class Grid {
  std::vector<Cell> cells_ = std::vector<Cell>(100, Cell{1, 2});

public:
  static double gain;
  Cell &at(int i) { return cells_[i]; }
  Cell scaled(int i) const { return {gain * cells_[i].density, 0}; }
};
double Grid::gain = 2;
double shift = 1, table[400] = {1, 2, 3, 4};
static double shifted(double x, double by = shift) { return x + by; }
int main() {
  const auto grid = std::make_unique<Grid>();
  double *out = filled(100, 1), sum = 0, last = 0;
  shift = 3, Grid::gain = 4;
  const auto square = [](double x) { return x * x * shift + table[1 + (x > 1.5)]; };
  if (grid) {
#pragma looplift offload
    {
      for (int i = 0; i < 100; ++i) {
        last = grid->scaled(i).density + Cell{out[i], 1}.density;
        sum += (*grid).at(i).speed += last;
      }
      for (int i = 0; i < 100; ++i)
        out[i] = grid ? shifted(square(out[i])) + grid->at(i).speed : 0;
      for (int i = 0; i < 100; ++i) {
        const auto half = [](double x) { return x / 2; };
        out[i] = half(out[i]);
      }
    }
  }
  std::vector<double> more(100, 1.0);
  const auto step = [&](double by) {
#pragma looplift offload
    for (int i = 0; i < 100; ++i)
      more[i] += by * out[i];
  };
  step(1), step(2);
  show("out", out, 100), show("more", more.data(), 100), show("sum", &sum, 1), show("last", &last, 1);
}
