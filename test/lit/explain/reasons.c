// Reasons that only 'explain' gives, because they deserve no warning.
// RUN: looplift explain --require-offload %s | FileCheck %s

#include <stdlib.h>
double a[64], b[64], grid[64][64];
void unknown(void);

void triangle(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < i; j++) grid[i][j] = 0;
}
// CHECK-LABEL: region triangle:
// CHECK: loop j: runs serially inside the kernel: its bounds depend on an outer loop

void row_sums(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) a[i] += grid[i][j];
}
// CHECK-LABEL: region row_sums:
// CHECK: loop j: runs serially inside the kernel: it accumulates 'a[i]' for one outer iteration

void inner_private(void) {
  double pair[64][2];
#pragma looplift offload
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) { pair[i][0] = j; grid[i][j] = pair[i][0]; }
}
// CHECK-LABEL: region inner_private:
// CHECK: loop j: runs serially inside the kernel: 'pair' is private to it alone

void serial(void) {
#pragma looplift offload
#pragma looplift serial
  for (int i = 0; i < 64; i++) a[i] = 0;
}
// CHECK-LABEL: region serial:
// CHECK: loop i: stays on the host: it is marked 'serial'

void one_thread(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    double norm = 0;
    for (int i = 0; i < 64; i++) norm += a[i] * a[i];
    for (int i = 0; i < 64; i++)
      for (int j = 0; j < 64; j++) a[i] += grid[i][j] / norm;
  }
}
// CHECK-LABEL: region one_thread:
// CHECK: loop i: kernel one_thread:{{[0-9]+}}#1: one thread keeps the order of its sum, in no more time than a thread of a neighbouring kernel takes

void host_code(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) b[i] = a[i];
    if (t == last) return;
    for (int i = 0; i < 64; i++) a[i] += b[i];
    unknown();
  }
}
// CHECK-LABEL: region host_code:
// CHECK: from a[0:64], 512 bytes, {{.*}}: the region ends early
// CHECK: from a[0:64], 512 bytes, {{.*}}: the host calls 'unknown', whose effects are unknown
// CHECK: to a[0:64], 512 bytes, {{.*}}: the host calls 'unknown', whose effects are unknown

void leaves(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    t == last ? exit(2) : (void)0;
  }
}
// CHECK-LABEL: region leaves:
// CHECK: from all that kernels have changed, at most once: the host may end the program

void in_place(int n, double *out, const double *in) {
#pragma looplift offload
  for (int i = 0; i < n; i++) out[i] = in[i];
}
// CHECK-LABEL: region in_place:
// CHECK: offloaded if n > 0
// CHECK: and 'in' and 'out' are the same or do not overlap
// CHECK: to in[0:n], 8 * n bytes, {{.*}}: kernels may need its contents
// CHECK: alloc out[0:n], 8 * n bytes, {{.*}}: kernels write all of it first
// CHECK: from out[0:n], 8 * n bytes, {{.*}}: kernels write it
