// Runs the solver on empty grids, to have its messages counted.
#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 3);
  real *u = calloc(p.points, sizeof *u), *next = calloc(p.points, sizeof *next);
  if (u && next)
    solve(p.n, p.steps, 0.125, u, next);
  const int status = u && next ? 0 : 1;
  free(u);
  free(next);
  return status;
}
