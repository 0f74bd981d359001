// usage: wave [SIZE [STEPS]]
#include "picture.h"
#include "solver.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
  const int size = argc > 1 ? std::atoi(argv[1]) : 1024;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 800;
  if (size < 3 || size > 40000 || steps < 4) {
    std::fprintf(stderr, "usage: wave [SIZE from 3 to 40000 [STEPS from 4]]\n");
    return 2;
  }

  Solver solver(size);
  double highest = 0;
#pragma looplift offload
  for (int t = 1; t <= steps; t++) {
    solver.push(size / 2, size / 2, 0.01 * std::sin(0.1 * t));
    solver.step();
    highest = std::fmax(highest, solver.height()(size / 2, size / 3));
    if (t % (steps / 4) == 0) {
      std::printf("step %5d: amplitude %.6f, highest at the probe %.6f\n", t,
                  std::sqrt(sumOfSquares(solver.height())) / size, highest);
      draw(solver.height());
    }
  }
}
