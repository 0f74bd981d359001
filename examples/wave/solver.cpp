#include "solver.h"
#include "stencil.h"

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

void Solver::step() {
  leapfrog(current_, speed_, previous_);
  std::swap(previous_, current_);
}

void Solver::push(int i, int j, double by) { current_(i, j) += by; }
