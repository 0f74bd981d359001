// Why data is mapped again on each iteration of a loop. The labels rule out a keeper, which would
// hold on to the data in all these cases.
// RUN: looplift explain --require-offload %s | FileCheck %s

#include <stdlib.h>
#define STEP_AND_CLEAR t++; a[0] = 0
#define REPEAT t = 0; while (t++ < steps)
#define WHILE_SMALL n++; if (a[0] < 9)
#define CLEAR_OR_SKIP ({ a[0] = 0; if (t) continue; })
int more(void);
double *next(double *);

// CHECK-LABEL: region grows:
// CHECK: mapped again {{.*}}: the part of 'a' that is used is not known in advance
void grows(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < n; i++) a[i] += 1; n = n * n; } }
}

// CHECK-LABEL: region moves:
// CHECK: mapped again {{.*}}: where 'a' points changes
void moves(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < n; i++) a[i] += 1; a = next(a); } }
}

// CHECK-LABEL: region loaded_bound:
// CHECK: mapped again {{.*}}: 'n[0]' changes in it
void loaded_bound(int steps, int *n) {
  double a[64] = {0};
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < *n; i++) a[i] += 1; *n = a[0]; } }
}

// CHECK-LABEL: region frees:
// CHECK: mapped again {{.*}}: it calls 'free'
void frees(int steps, int n, double *a, void *p) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < n; i++) a[i] += 1; free(p); } }
}

// CHECK-LABEL: region label:
// CHECK: mapped again {{.*}}: it contains a label
void label(int steps, int n, double *a) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) { again: ; for (int i = 0; i < n; i++) a[i] += 1; }
}

// CHECK-LABEL: region defines:
// CHECK: mapped again {{.*}}: it has a preprocessor directive that defines, includes, or pairs with one outside it
void defines(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) {
#define ONE 1
    for (int i = 0; i < n; i++) a[i] += 1;
  } }
}

// CHECK-LABEL: region unknown_test:
// CHECK: mapped again {{.*}}: it calls 'more', whose effects are unknown
void unknown_test(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; while (more()) for (int i = 0; i < n; i++) a[i] += 1; }
}

// CHECK-LABEL: region test_writes:
// CHECK: mapped again {{.*}}: a test or an increment changes an array, or jumps
void test_writes(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; while (a[0]-- > 0) for (int i = 0; i < n; i++) a[i] += 1; }
}

// CHECK-LABEL: region continues:
// CHECK: mapped again {{.*}}: 'continue' leads to a test that reads an array
void continues(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; while (a[0] < 9) { for (int i = 0; i < n; i++) a[i] += 1; if (steps--) continue; } }
}

// CHECK-LABEL: region in_switch:
// CHECK: mapped again {{.*}}: its kernels are in a 'switch'
void in_switch(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) switch (t % 3) { case 1: for (int i = 0; i < n; i++) a[i] += 1; } }
}

// CHECK-LABEL: region host_macro:
// CHECK: mapped again {{.*}}: host code that uses an array shares a macro with other code
void host_macro(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < n; i++) a[i] += 1; STEP_AND_CLEAR; } }
}

// CHECK-LABEL: region loop_macro:
// CHECK: mapped again {{.*}}: it shares a macro with other code
void loop_macro(int steps, int n, double *a, int t) {
#pragma looplift offload
  { top: ; { REPEAT { for (int i = 0; i < n; i++) a[i] += 1; } } }
}

// CHECK-LABEL: region test_macro:
// CHECK: mapped again {{.*}}: a test in a macro reads an array
void test_macro(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < 64; i++) a[i] += 1; WHILE_SMALL { for (int i = 0; i < 64; i++) a[i] *= 2; } } }
}

// CHECK-LABEL: region macro_jump:
// CHECK: mapped again {{.*}}: a macro jumps out of code that changes an array
void macro_jump(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < n; i++) a[i] += 1; CLEAR_OR_SKIP; } }
}

// CHECK-LABEL: region divided:
// CHECK: mapped again {{.*}}: host code is divided by a preprocessor directive
void divided(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) a[i] += 1;
#if 1
    a[0] = 1 +
#endif
      2;
  } }
}

// CHECK-LABEL: region one_array:
// CHECK: mapped again {{.*}}: 'a' and 'b' may become one array
void one_array(int steps, int n, double *a, double *b) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < n; i++) a[i] = b[i + 1]; if (t) b = a; } }
}

// CHECK-LABEL: region declared:
// CHECK: mapped again {{.*}}: 'row' is declared in it
void declared(int steps, int n, double *a) {
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { double row[256] = {0}, *p = row; for (int i = 0; i < 256; i++) p[i] += a[i]; a[0] = row[0]; } }
}

// CHECK-LABEL: region hidden:
// CHECK: mapped again {{.*}}: another variable hides 'row'
void hidden(int steps, int n, double *a) {
  double row[64] = {0}, *p = row;
#pragma looplift offload
  { top: ; for (int t = 0; t < steps; t++) { for (int i = 0; i < 64; i++) row[i] += 1; int row = t; n += row; } }
}
