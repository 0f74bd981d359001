// Loops that are parallel, but whose data cannot be mapped.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: the extent of 'b' is unknown
// CHECK: :[[@LINE+4]]:38: note: 'b[(int)x[i]]' has a subscript whose range cannot be worked out
// CHECK: :[[@LINE+3]]:38: note: add 'extent(b[first:length])' to the region's pragma
void gather(int n, double *a, const double *b, const double *x) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = b[(int)x[i]];
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: the extent of 'b' is unknown
// CHECK: :[[@LINE+4]]:39: note: 'b[0][i]' runs past the end of its row
// CHECK: :[[@LINE+3]]:39: note: add 'extent(b[first:length])' to the region's pragma
void leaves_row(double *a, const double b[][8]) {
#pragma looplift offload
  for (int i = 0; i < 32; i++) a[i] = b[0][i];
}

// These two need no extent: the program finds out what exists.
void checked(int n, double *a, const double *b, const int *limit) {
#pragma looplift offload
  for (int i = 0; i < n; i++) if (i + 2 < limit[i]) a[i] = b[i + 2];
}
void tested(int n, double *a, const double *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) if (a[i] > 0) a[i] = b[i - 1];
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: the row length of 'a' is unknown
// CHECK: :[[@LINE+3]]:31: note: that happens here
void unknown_row(int n, double (*a)[]) {
#pragma looplift offload
  for (int i = 0; i < n; i++) (*a)[i] = 0;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: it has a preprocessor directive that defines, includes, or pairs with one outside it
void defines_a_macro(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
#define ONE 1
    a[i] = ONE;
  }
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its index arithmetic may wrap around
void wraps(int k, double *a, const double *b, const int *count) {
#pragma looplift offload
  for (int i = 0; i < 64; i++)
#pragma looplift serial
    for (int j = 0; j < count[i]; j++) a[i] += b[(short)(i + k * j)];
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: the run-time tests that it needs cannot all hold
void never_in_its_row(int k, double a[64][64]) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) a[i][k] = a[i][k + 64];
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its run-time tests contradict each other
void contradiction(int k, double *a, double b[64][64]) {
#pragma looplift offload
  for (int i = 0; i < 32; i++) { a[i] = a[i + k]; b[i][8 * k - 8] = 0; }
}
