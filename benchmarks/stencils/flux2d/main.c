#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *u = new_reals(p.points, 1, 1.0);
  real *laplacian = new_reals(p.points, 2, 1.0);
  real *flux_x = new_reals(p.points, 3, 1.0);
  real *flux_y = new_reals(p.points, 4, 1.0);

  double start = start_clock();
  solve(p.n, p.steps, 0.02, (real(*)[p.n])u, (real(*)[p.n])laplacian,
        (real(*)[p.n])flux_x, (real(*)[p.n])flux_y);
  stop_clock(start);

  finish_reals("u", u, p.points);
  free(laplacian);
  free(flux_x);
  free(flux_y);
}
