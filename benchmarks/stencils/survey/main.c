#include "../harness.h"
#include "solver.h"

int main(int argc, char **argv) {
  struct problem p = parse_problem(argc, argv, 2);
  double *courant2 = new_doubles(p.points, 2, 0.4),
         *wavelet = new_doubles(p.steps, 3, 1.0);
  struct survey s = {.n = p.n,
                     .u = new_doubles(p.points, 1, 1.0),
                     .previous = new_doubles(p.points, 1, 1.0),
                     .courant2 = courant2,
                     .wavelet = wavelet,
                     .source = p.n / 2 * p.n + p.n / 2,
                     .traces =
                         new_doubles((size_t)p.steps * RECEIVERS, 4, 0.0)};
  for (int r = 0; r < RECEIVERS; r++)
    s.receiver[r] = (int)(p.points / RECEIVERS * r) + p.n / 3;

  double start = start_clock();
  solve(&s, p.steps);
  stop_clock(start);

  s.traces[0] += s.smoothed;
  finish_doubles("u", s.u, p.points);
  finish_doubles("previous", s.previous, p.points);
  finish_doubles("traces", s.traces, (size_t)p.steps * RECEIVERS);
  free(courant2);
  free(wavelet);
}
