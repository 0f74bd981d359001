#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *u = new_reals(p.points, 1, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, (real(*)[p.n])u);
  stop_clock(start);

  finish_reals("u", u, p.points);
}
