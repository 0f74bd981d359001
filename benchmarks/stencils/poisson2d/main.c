#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  double *u = new_doubles(p.points, 1, 1.0);
  double *next = new_doubles(p.points, 2, 1.0);
  double *f = new_doubles(p.points, 3, 0.01);
  double *residual = new_doubles(p.steps, 4, 0.0);

  double start = start_clock();
  solve(p.n, p.steps, u, next, f, residual);
  stop_clock(start);

  finish_doubles("u", u, p.points);
  finish_doubles("next", next, p.points);
  finish_doubles("residual", residual, p.steps);
  free(f);
}
