#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *u = new_reals(2 * p.points, 1, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, 0.2, 0.1, 0.15, (real(*)[p.n][p.n])u);
  stop_clock(start);

  finish_reals("u", u, 2 * p.points);
}
