// A two-dimensional field of values.
#ifndef WAVE_GRID_H
#define WAVE_GRID_H

#include <cstddef>
#include <vector>

template <typename T> class Grid {
public:
  Grid(int rows, int cols)
      : rows_(rows), cols_(cols), data_(static_cast<std::size_t>(rows) * cols) {
  }

  int rows() const { return rows_; }
  int cols() const { return cols_; }

  T &operator()(int i, int j) { return data_[i * cols_ + j]; }
  const T &operator()(int i, int j) const { return data_[i * cols_ + j]; }

private:
  int rows_, cols_;
  std::vector<T> data_;
};

template <typename T> double sumOfSquares(const Grid<T> &grid) {
  double sum = 0;
  for (int i = 0; i < grid.rows(); i++)
    for (int j = 0; j < grid.cols(); j++)
      sum += grid(i, j) * grid(i, j);
  return sum;
}

#endif
