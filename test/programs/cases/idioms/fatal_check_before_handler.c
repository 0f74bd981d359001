// An exit handler must not see what iterations after the fatal one would store. A check that stores nothing is a kernel.
// expect: launches>=4
// expect: warning
// warns: exit handlers run next
#include "case.h"
enum { N = 5000 };
static double *mass, *speed;
static void report(void) { show("mass", mass, N), show("speed", speed, N); }
int main(void) {
  double *m = mass = filled(N, 1), *v = speed = filled(N, 2);
  m[1234] = -7.5;
  atexit(report);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < N; i++)
      v[i] *= 0.5;
    for (int i = 0; i < N; i++)
      if (v[i] > 1e9)
        exit(0);
    for (int i = 0; i < N; i++) {
      m[i] -= 1;
      if (m[i] < -10)
        exit(0);
    }
  }
}
