#include "solver.h"

void advance(struct survey *s) {
  const int n = s->n;
  double *u = s->u, *previous = s->previous;
  const double *courant2 = s->courant2;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      const int at = i * n + j;
      previous[at] = 2 * u[at] - previous[at] +
                     courant2[at] * (u[at - n] + u[at + n] + u[at - 1] +
                                     u[at + 1] - 4 * u[at]);
    }
  s->u = previous;
  s->previous = u;
}

void listen(struct survey *s, int t) {
#pragma looplift serial
  for (int r = 0; r < RECEIVERS; r++)
    s->traces[t * RECEIVERS + r] = s->u[s->receiver[r]];
}
