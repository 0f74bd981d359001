// A whole field that crosses on every step gets a warning at the statement that moves it.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

#include <cstdio>
#include <cstring>
#include <vector>
void unknown();
static void step(int n, double *u) { for (int i = 0; i < n * n; i++) u[i] += 1; }

void dumps(int n, int steps, double *u) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n * n; i++) u[i] += 1;
// CHECK: :[[@LINE+1]]:12: warning: all of 'u' crosses between host and device on every step: the host reads 'u'
    fwrite(u, sizeof *u, n * n, stdout);
  }
}

void rows_and_snapshots_are_quiet(int n, int steps, double *u) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n * n; i++) u[i] += 1;
    fwrite(u, sizeof *u, n, stdout);
    if (t % 10 == 0) fwrite(u, sizeof *u, n * n, stdout);
    if (t % 100) continue;
    unknown();
  }
}

void calls_unknown(int n, int steps, double *u) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) u[i] += 1;
// CHECK: :[[@LINE+2]]:5: warning: all of 'u' crosses between host and device on every step: the host calls 'unknown', whose effects are unknown
// CHECK: :[[@LINE+1]]:5: note: put '#pragma looplift effects reads(...) writes(...)' on its declaration
    unknown();
  }
}

double what_cannot_escape_is_quiet(int n, int steps) {
  std::vector<double> u(n * n);
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    step(n, u.data());
    unknown();
  }
  return u[0];
}

static void step_and_dump(int n, double *u) {
  step(n, u);
// CHECK: :[[@LINE+1]]:10: warning: all of 'u' crosses between host and device on every step: the host reads 'u'
  fwrite(u, sizeof *u, n * n, stdout);
}
void in_a_callee(int n, int steps, double *u, const char *text) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    step_and_dump(n, u);
// CHECK: :[[@LINE+1]]:12: warning: whole arrays cross between host and device on every step: the host writes 'u', which cannot be traced to a range
    memset(u, 1, strlen(text));
  }
}
