#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 3);
  double *u = new_doubles(p.points, 1, 1.0);
  double *next = new_doubles(p.points, 2, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, 0.125, u, next);
  stop_clock(start);

  finish_doubles("u", u, p.points);
  finish_doubles("next", next, p.points);
}
