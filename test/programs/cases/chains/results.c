// Sums and extrema that a chain finishes long after their functions return.
// expect: launches>=20
#include "case.h"

enum { N = 40, STEPS = 12 };

__attribute__((noinline)) static double relax(const double *u, double *v) {
  double sum = 0;
  for (int i = 1; i < N - 1; i++)
    for (int j = 0; j < N; j++) {
      v[i * N + j] = 0.5 * (u[(i - 1) * N + j] + u[(i + 1) * N + j]);
      sum += v[i * N + j];
    }
  return sum;
}

__attribute__((noinline)) static float count(const double *u, int depth) {
  float above = 0;
  for (int i = 0; i < N * N; i++)
    above += u[i] > 1.5 ? 1.0f : 0.0f;
  if (depth > 0)
    return 2 * count(u, depth - 1) + above;
  return above;
}

__attribute__((noinline)) static double passed_on(const double *u, double *v) {
  double sum = relax(u, v);
  return sum;
}

static int fast(const double *u) {
  register int sum = 0;
  for (int i = 0; i < N * N; i++)
    sum += u[i] > 1.2;
  return sum;
}

static void into(double *one, const double *u, double *v) { one[0] = relax(u, v); }

int main(void) {
  double *u = filled(N * N, 1), *v = filled(N * N, 2), *history = filled(STEPS, 3);
  double last = 0, alone = 0, seen = 0;
  float above = 0;
  long mixed = 0, total = 0;
#pragma looplift offload
  for (int t = 0; t < STEPS; t++) {
    history[t] = relax(u, v);
    last = passed_on(v, u);
    above = count(u, t % 3);
    for (int i = 0; i < N * N; i++)
      mixed -= (long)(2 * u[i]);
    for (int i = 0; i < N * N; i++)
      mixed = (long)(-9000 * v[i]) > mixed ? (long)(-9000 * v[i]) : mixed;
    for (int i = 0; i < N * N; i++)
      total += (long)(9 * v[i]);
    if (t % 4 == 1) {
      into(&alone, u, v);
      seen += alone + last + history[t - 1] + fast(u);
    }
  }
  show("u", u, N * N), show("history", history, STEPS);
  printf("%.12g %g %.12g %ld %ld\n", last, above, seen, mixed, total);
}
