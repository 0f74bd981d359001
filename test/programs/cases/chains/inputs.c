// What a queued launch reads may change, or end, before its chain runs.
// expect: launches>=20
#include "case.h"

enum { N = 600 };
static double scale = 1;
static double table[N];

static void shuffle(int *where, int t) {
  for (int i = 0; i < N; i++)
    where[i] = (i * 7 + t * 50) % (N / 2 + 20 * t);
}

static void gather(double *to, const double *from, const int *where) {
  for (int i = 0; i < N; i++)
    to[i] = scale * from[where[i]] + table[i];
}

static void smooth(double *u, int t) {
  double weights[3] = {0.25, 0.5 + 0.01 * t, 0.25}, work[N];
  double *spare = filled(N, t);
  for (int i = 1; i < N - 1; i++)
    work[i] = weights[0] * u[i - 1] + weights[1] * u[i] + weights[2] * spare[i + 1];
  weights[1] = 0.75;
  free(spare);
  for (int i = 1; i < N - 1; i++)
    u[i] = weights[1] * work[i];
}

static void shift(double *u, const double *by) {
  for (int i = 0; i < N; i++)
    u[i] += *by;
}

int main(void) {
  double *u = filled(N, 1), *v = filled(N, 2);
  int *where = (int *)malloc(N * sizeof *where);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    double by = 0.125;
    shuffle(where, t);
    gather(v, u, where);
    scale *= 0.99;
    table[5 * t] = t;
    smooth(v, t);
    shift(v, &by);
    by = 7;
    shuffle(where, t / 2);
    gather(u, v, where);
  }
  show("u", u, N), show("v", v, N);
}
