// What 'explain' says of calls, and of what moves around them.
// RUN: looplift explain %s 2>/dev/null | FileCheck %s
// RUN: looplift explain --json %s 2>/dev/null | FileCheck %s --check-prefix=JSON

#include <stdio.h>
void report(int step);
static void scale(int n, double *a) {
  a[0] = 1;
  for (int i = 0; i < n; i++) a[i] *= 2;
}
static void print(const double *a) { for (int i = 0; i < 20; i++) printf("%g", a[i]); }

void run(int n, int steps, double *u) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    scale(n, u);
    print(u);
    if (t % 10 == 0) fwrite(u, sizeof *u, n, stdout);
    if (t == 5) report(t);
  }
}
// CHECK:      calls.c:14: region run:14
// CHECK-NEXT: line 15: loop t: stays on the host and launches kernels
// CHECK-NEXT: line 16: call of scale: translated, and uses the data where it is
// CHECK-NEXT: line 17: call of print: runs on the host as written
// CHECK-NEXT: host code
// CHECK-NEXT: line 17: from u[0:20], 160 bytes, on each iteration of the loop at line 15, if a kernel has changed it: the host reads 'u[...]'
// CHECK-NEXT: line 18: from u[0:n], 8 * n bytes, on some iterations of the loop at line 15, if a kernel has changed it: the host reads 'u'
// CHECK-NEXT: line 19: from escaped arrays that kernels have changed, on some iterations of the loop at line 15: the host calls 'report', whose effects are unknown; it is assumed to touch all that could have escaped to it
// CHECK:      calls.c:7: function scale
// CHECK-NEXT: line 9: loop i: kernel scale:7#1
// CHECK:      line 9: to a[0:n], 8 * n bytes, unless it is there already
// CHECK-NEXT: line 9: from a[0:n], 8 * n bytes, when the region ends, or the host needs it
// CHECK-NEXT: host code
// CHECK-NEXT: line 8: to a[0], 8 bytes, on each call, if it is mapped: the host writes 'a[0]'

// JSON:      "calls": [
// JSON:      "followed": true,
// JSON-NEXT: "function": "scale",
// JSON:      "host_transfers": [
// JSON:      "kept": true,
