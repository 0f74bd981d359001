#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *a = new_reals(p.points, 1, 1.0);
  real *b = new_reals(p.points, 2, 1.0);
  real *c = new_reals(p.points, 3, 1.0);

  double start = start_clock();
  for (int repeat = 0; repeat < p.steps; repeat++)
    solve(p.n, (real(*)[p.n])a, (real(*)[p.n])b, (real(*)[p.n])c);
  stop_clock(start);

  finish_reals("c", c, p.points);
  free(a);
  free(b);
}
