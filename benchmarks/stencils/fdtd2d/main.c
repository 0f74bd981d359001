#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *ez = new_reals(p.points, 1, 1.0);
  real *hx = new_reals(p.points, 2, 1.0);
  real *hy = new_reals(p.points, 3, 1.0);
  real *source = new_reals(p.steps, 4, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, 0.5, (real(*)[p.n])ez, (real(*)[p.n])hx, (real(*)[p.n])hy,
        source);
  stop_clock(start);

  finish_reals("ez", ez, p.points);
  finish_reals("hx", hx, p.points);
  finish_reals("hy", hy, p.points);
  free(source);
}
