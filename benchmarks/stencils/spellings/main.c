#include "../harness.h"
#include "solver.h"

static double start;
void start_solving(void) { start = start_clock(); }
void stop_solving(void) { stop_clock(start); }

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 3);
  double *u = new_doubles(p.points, 1, 1.0);
  double *next = new_doubles(p.points, 2, 1.0);
  solve(p.n, p.steps, 0.125, u, next);
  finish_doubles("u", u, p.points);
  finish_doubles("next", next, p.points);
}
