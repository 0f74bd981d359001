#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 3);
  // One seed for both fields starts the wave at rest.
  real *u = new_reals(p.points, 1, 1.0);
  real *previous = new_reals(p.points, 1, 1.0);
  real *courant2 = new_reals(p.points, 2, 0.15);

  double start = start_clock();
  solve(p.n, p.steps, u, previous, courant2);
  stop_clock(start);

  finish_reals("u", u, p.points);
  finish_reals("previous", previous, p.points);
  free(courant2);
}
