// usage: wave [SIZE [STEPS]]
#include "solver.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
  const int size = argc > 1 ? std::atoi(argv[1]) : 1024;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 200;
  if (size < 3 || size > 40000 || steps < 1) {
    std::fprintf(stderr, "usage: wave [SIZE from 3 to 40000 [STEPS]]\n");
    return 2;
  }

  Solver solver(size);
  for (int stage = 1; stage <= 4; stage++) {
    solver.advance(steps);
    const Grid<double> &height = solver.height();
    std::printf("step %5d: amplitude %.6f, centre %9.6f\n", stage * steps,
                std::sqrt(sumOfSquares(height)) / size,
                height(size / 2, size / 2));
  }
}
