#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  real *a = new_reals(p.points, 1, 1.0);
  real *b = new_reals(p.points, 2, 1.0);
  int *wet = allocate(p.points * sizeof *wet);
  for (int i = 0; i < p.n; i++)
    for (int j = 0; j < p.n; j++)
      wet[i * p.n + j] = i > 0 && j > 0 && i < p.n - 1 && j < p.n - 1 &&
                         noise(i / 16 * p.n + j / 16, 3) < 0.7;

  double start = start_clock();
  solve(p.n, p.steps, wet, a, b);
  stop_clock(start);

  finish_reals("a", a, p.points);
  free(b);
  free(wet);
}
