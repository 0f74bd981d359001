#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *a = new_reals(p.points, 1, 1.0);
  real *b = new_reals(p.points, 2, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, (real(*)[p.n])a, (real(*)[p.n])b);
  stop_clock(start);

  finish_reals("a", a, p.points);
  finish_reals("b", b, p.points);
}
