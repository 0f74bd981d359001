#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  double *x = new_doubles(p.points, 1, 0.0), *r = new_doubles(p.points, 2, 1.0);
  double *direction = new_doubles(p.points, 3, 1.0),
         *product = new_doubles(p.points, 4, 1.0);
  for (int k = 0; k < p.n; k++)
    r[k] = r[k * p.n] = r[k * p.n + p.n - 1] = r[(p.n - 1) * p.n + k] = 0;

  double start = start_clock();
  solve(p.n, p.steps, x, r, direction, product);
  stop_clock(start);

  finish_doubles("x", x, p.points);
  finish_doubles("r", r, p.points);
  free(direction);
  free(product);
}
