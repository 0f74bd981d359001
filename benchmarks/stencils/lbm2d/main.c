#include "../harness.h"
#include "solver.h"

// A fluid at rest, with noise in every direction.
static real *new_lattice(size_t points, uint32_t seed) {
  real *f = new_reals(DIRECTIONS * points, seed, 0.1);
  for (int q = 0; q < DIRECTIONS; q++) {
    real weight = q == 0 ? W_REST : q <= 4 ? W_AXIS : W_DIAGONAL;
    for (size_t i = q * points; i < (q + 1) * points; i++)
      f[i] = weight * (1 + f[i]);
  }
  return f;
}

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  require_int_subscripts(DIRECTIONS * p.points);
  real *f = new_lattice(p.points, 1);
  real *next = new_lattice(p.points, 2);

  double start = start_clock();
  solve(p.n, p.steps, 1.2, f, next);
  stop_clock(start);

  finish_reals("f", f, DIRECTIONS * p.points);
  finish_reals("next", next, DIRECTIONS * p.points);
}
