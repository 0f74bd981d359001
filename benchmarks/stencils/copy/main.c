#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 1);
  real *from = new_reals(p.points, 1, 1.0);
  real *to = new_reals(p.points, 2, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, from, to);
  stop_clock(start);

  finish_reals("from", from, p.points);
  finish_reals("to", to, p.points);
}
