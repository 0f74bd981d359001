#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  double *ez = new_doubles(p.points, 1, 1.0);
  double *hx = new_doubles(p.points, 2, 1.0);
  double *hy = new_doubles(p.points, 3, 1.0);
  double *source = new_doubles(p.steps, 4, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, 0.5, (double(*)[p.n])ez, (double(*)[p.n])hx,
        (double(*)[p.n])hy, source);
  stop_clock(start);

  finish_doubles("ez", ez, p.points);
  finish_doubles("hx", hx, p.points);
  finish_doubles("hy", hy, p.points);
  free(source);
}
