// Warnings about a region as a whole, and loops that need none.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

static void clear(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; }

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it is in no region
// CHECK: :[[@LINE+2]]:9: note: add '#pragma looplift offload' here or further out
void no_region(int n, double *a) {
#pragma looplift parallel
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+2]]:9: warning: region stays on the host: it has no loop, and calls none that becomes a kernel
void no_loop(int n, double *a) {
#pragma looplift offload
  { a[0] = n; }
}

void only_a_call(int n, double *a) {
#pragma looplift offload
  clear(n, a);
}

// CHECK: :[[@LINE+2]]:9: warning: no nest of the region allows 'collapse(3)'; the most is 1
void too_deep_a_collapse(int n, double *a) {
#pragma looplift offload collapse(3)
  for (int i = 0; i < n; i++) a[i] = 0;
}

void serial_is_quiet(int n, double *a) {
#pragma looplift offload
#pragma looplift serial
  for (int i = 0; i < n; i++) a[i] = 0;
}

void time_loop_is_quiet(int n, double *a) {
#pragma looplift offload
  for (int t = 0; t < n; t++)
    for (int i = 0; i < n; i++) a[i] = a[i] / 2 + t;
}

// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: it contains assembly code
// CHECK: :[[@LINE+6]]:5: note: that happens here
// CHECK: :[[@LINE+5]]:5: warning: whole arrays cross between host and device on every step
void vouched_but_only_launches(int n, double *a) {
#pragma looplift offload
#pragma looplift parallel
  for (int t = 0; t < n; t++) {
    __asm__("");
    for (int i = 0; i < n; i++) a[i] = t;
  }
}
