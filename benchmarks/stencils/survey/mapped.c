#include "solver.h"

void advance(struct survey *s) {
  const int n = s->n;
  double *u = s->u, *previous = s->previous;
  const double *courant2 = s->courant2;
#pragma omp target teams distribute parallel for collapse(2)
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
  double *u = s->u;
  for (int r = 0; r < RECEIVERS; r++) {
    const int at = s->receiver[r];
#pragma omp target update from(u[at : 1])
    s->traces[t * RECEIVERS + r] = u[at];
  }
}

void solve(struct survey *s, int steps) {
  const int count = s->n * s->n, source = s->source;
  double *first = s->u, *second = s->previous;
  const double *courant2 = s->courant2;
#pragma omp target data map(tofrom : first[0 : count], second[0 : count])      \
    map(to : courant2[0 : count])
  for (int t = 0; t < steps; t++) {
    double *u = s->u;
#pragma omp target update from(u[source : 1])
    u[source] += s->wavelet[t];
#pragma omp target update to(u[source : 1])
    advance(s);
    listen(s, t);
    if (t % SNAPSHOT_INTERVAL == 0) {
      u = s->u;
#pragma omp target update from(u[0 : count])
      snapshot(s);
    }
  }
}
