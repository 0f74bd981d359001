#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *u = new_reals(p.points, 1, 1.0);
  real *next = new_reals(p.points, 2, 1.0);
  real *f = new_reals(p.points, 3, 0.01);
  double *residual = new_doubles(p.steps, 4, 0.0);

  double start = start_clock();
  solve(p.n, p.steps, u, next, f, residual);
  stop_clock(start);

  finish_reals("u", u, p.points);
  finish_reals("next", next, p.points);
  finish_doubles("residual", residual, p.steps);
  free(f);
}
