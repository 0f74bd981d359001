// Methods hold the kernels, one of them swaps two members, and a probe and a source lie in between.
// expect: launches>=60 to_device<=2*100*100*8+2048 from_device<=2*100*100*8+2048
#include "case.h"
#include <utility>
#include <vector>
template <class T> class Grid {
public:
  Grid(int rows, int cols) : rows_(rows), cols_(cols), cells_(rows * cols, 1) {}
  T &operator()(int i, int j) { return cells_[i * cols_ + j]; }
  T operator()(int i, int j) const { return cells_[i * cols_ + j]; }
  int rows() const { return rows_; }
  int cols() const { return cols_; }
  T sum() const {
    T total = 0;
    for (T x : cells_)
      total += x;
    return total;
  }

private:
  int rows_, cols_;
  std::vector<T> cells_;
};
class Solver {
public:
  void step(int t) {
    now_(50, 50) += t;
    diffuse(now_, next_);
    std::swap(now_, next_);
    sums_.push_back(now_.sum());
  }
  double probe(int i, int j) const { return now_(i, j); }
  std::vector<double> sums_;

private:
  static void diffuse(const Grid<double> &in, Grid<double> &out) {
    for (int i = 1; i < in.rows() - 1; i++)
      for (int j = 1; j < in.cols() - 1; j++)
        out(i, j) = 0.25 * (in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1));
  }
  Grid<double> now_{100, 100}, next_{100, 100};
};
int main() {
  Solver solver;
#pragma looplift offload
  for (int t = 0; t < 30; t++) {
    solver.step(t);
    printf("%.15g\n", solver.probe(48, 50 + t % 3));
  }
  show("sums", solver.sums_.data(), 30);
  printf("%.15g\n", solver.probe(40, 40));
}
