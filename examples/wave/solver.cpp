#include "solver.h"

#include <cmath>
#include <utility>

Solver::Solver(int size)
    : previous_(size, size), current_(size, size), speed_(size, size) {
  for (int i = 1; i < size - 1; i++)
    for (int j = 1; j < size - 1; j++) {
      const double x = double(i) / size - 0.4, y = double(j) / size - 0.5;
      current_(i, j) = std::exp(-200 * (x * x + y * y));
      // Waves are slower in one half, so the boundary refracts them.
      speed_(i, j) = i < size / 2 ? 0.4f : 0.2f;
    }
  previous_ = current_;
}

void Solver::advance(int steps) {
  const int rows = current_.rows(), cols = current_.cols();
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++) {
        const double laplacian = current_(i - 1, j) + current_(i + 1, j) +
                                 current_(i, j - 1) + current_(i, j + 1) -
                                 4 * current_(i, j);
        previous_(i, j) =
            2 * current_(i, j) - previous_(i, j) + speed_(i, j) * laplacian;
      }
    std::swap(previous_, current_);
  }
}
