#include "stencil.h"

static double laplacian(const Grid<double> &u, int i, int j) {
  return u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j);
}

void leapfrog(const Grid<double> &current, const Grid<float> &speed,
              Grid<double> &other) {
  for (int i = 1; i < current.rows() - 1; i++)
    for (int j = 1; j < current.cols() - 1; j++)
      other(i, j) = 2 * current(i, j) - other(i, j) +
                    speed(i, j) * laplacian(current, i, j);
}
