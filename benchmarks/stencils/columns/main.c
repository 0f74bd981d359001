#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *height = new_reals(p.points, 1, 1.0);
  real *slope = new_reals(p.points, 2, 1.0);

  double start = start_clock();
  for (int repeat = 0; repeat < p.steps; repeat++)
    solve(p.n, 0.4, (real(*)[p.n])height, (real(*)[p.n])slope);
  stop_clock(start);

  finish_reals("slope", slope, p.points);
  free(height);
}
