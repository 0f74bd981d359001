#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  double *a = new_doubles(p.points, 1, 1.0);
  double *b = new_doubles(p.points, 2, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, (double(*)[p.n])a, (double(*)[p.n])b);
  stop_clock(start);

  finish_doubles("a", a, p.points);
  finish_doubles("b", b, p.points);
}
