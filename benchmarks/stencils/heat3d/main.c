#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 3);
  real *u = new_reals(p.points, 1, 1.0);
  real *next = new_reals(p.points, 2, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, 0.125, u, next);
  stop_clock(start);
  if (collect)
    collect(p.n, u, next);

  finish_reals("u", u, p.points);
  finish_reals("next", next, p.points);
}
