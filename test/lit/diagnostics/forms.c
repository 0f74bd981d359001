// Loops whose form keeps them on the host.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

enum colour { red, blue = 64 };
#define SHIFTED for (int i = 0; i + 1 < n; i++)
#define CLEAR_BOTH a[0] = 0; for (int i = 1; i < n; i++) a[i] = 0

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: it is a 'do' loop
void do_loop(int n, double *a) {
#pragma looplift offload
  do a[n] = 0; while (n--);
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its header does not step an integer counter
void real_counter(int n, double *a) {
#pragma looplift offload
  for (double x = 0; x < n; x += 0.5) a[0] = x;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its counter 'i' may change in the body
void counter_in_body(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) if (a[i] > 0) i++;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its counter 'i' does not move by a fixed step
void doubling(int n, double *a) {
#pragma looplift offload
  for (int i = 1; i < n; i *= 2) a[i] = 0;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its test is not a fixed bound on 'i'
void sentinel(int n, double *a) {
#pragma looplift offload
  for (int i = 0; a[i] > 0; i++) a[i] = 0;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its counter or its bounds may wrap around
void wraps(double *a) {
#pragma looplift offload
  for (unsigned char i = 0; i < 300; i++) a[i] = 0;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its test is in a macro, and is not of the form 'counter < bound'
void test_in_macro(int n, double *a) {
#pragma looplift offload
  SHIFTED a[i] = 0;
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its first value is not known before it starts
void unknown_start(int n, double *a, const double *first) {
#pragma looplift offload
  for (int i = *first; i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: its header changes more than the counter
// CHECK: :[[@LINE+3]]:17: note: that happens here
void header_assigns(int n, double *a, int k) {
#pragma looplift offload
  for (int i = (k = 0); i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: it may end early
// CHECK: :[[@LINE+4]]:47: note: that happens here
// CHECK: :[[@LINE+3]]:54: note: and later iterations must not write here
void leaves_early(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { if (a[i] < 0) break; a[i] = 0; }
}

// CHECK: :[[@LINE+3]]:5: warning: loop stays on the host: it comes from a macro that also holds other code
void shared_macro(int n, double *a) {
#pragma looplift offload
  { CLEAR_BOTH; }
}

// CHECK: :[[@LINE+3]]:10: warning: loop stays on the host: it is inside an expression
void in_expression(int n, double *a) {
#pragma looplift offload
  n = ({ for (int i = 0; i < n; i++) a[i] = 0; 0; });
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its counter is not a plain integer
void enum_counter(double *a) {
#pragma looplift offload
  for (enum colour c = red; c < blue; c++) a[c] = 0;
}
