// Loops that stay on the host because their iterations interact.
// RUN: looplift --strict-fp %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: an iteration reads what an earlier one wrote
// CHECK: :[[@LINE+4]]:31: note: 'a[i]' is written here
// CHECK: :[[@LINE+3]]:38: note: and read here as 'a[i - 1]'
void flow(int n, double *a) {
#pragma looplift offload
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: an iteration overwrites what an earlier one read
// CHECK: :[[@LINE+4]]:31: note: 'a[i]' is written here
// CHECK: :[[@LINE+3]]:38: note: and read here as 'a[i + 1]'
void anti(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = a[i + 1];
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: different iterations write the same element
// CHECK: :[[@LINE+3]]:31: note: 'a[i / 2]' is written here
void output(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i / 2] = i;
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: different iterations write the same element
// CHECK: :[[@LINE+4]]:33: note: 'a[i]' is written here
// CHECK: :[[@LINE+3]]:43: note: and here as 'a[i + 1]'
void two_writes(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { a[i] = 0; a[i + 1] = 1; }
}

// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: an iteration may read what an earlier one wrote
// CHECK: :[[@LINE+5]]:31: note: 'a[i]' is written here
// CHECK: :[[@LINE+4]]:38: note: and read here as 'a[from[i]]'
// CHECK: :[[@LINE+3]]:3: note: if the iterations are independent, add '#pragma looplift parallel'
void gather(int n, double *a, const int *from) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = a[from[i]];
}

// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: different iterations may write the same element
// CHECK: :[[@LINE+5]]:32: note: 'a[i][i]' is written here
// CHECK: :[[@LINE+4]]:32: note: 'a[i][i]' runs past the end of its row
// CHECK: :[[@LINE+3]]:3: note: if the iterations are independent, add '#pragma looplift parallel'
void leaves_row(double a[64][8]) {
#pragma looplift offload
  for (int i = 0; i < 32; i++) a[i][i] = 1;
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: 'x' carries its value from one iteration to the next
// CHECK: :[[@LINE+4]]:43: note: 'x' is written here
// CHECK: :[[@LINE+3]]:40: note: and read here, where this iteration may not have written it
void carried(int n, double *a, double x) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { a[i] = x; x = i; }
}

// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: 'x' carries its value from one iteration to the next
// CHECK: :[[@LINE+5]]:47: note: 'x' is written here
// CHECK: :[[@LINE+4]]:64: note: and read here, where this iteration may not have written it
// CHECK: :[[@LINE+3]]:3: note: if each iteration does write it first, add '#pragma looplift parallel private(x)'
void maybe_carried(int n, double *a, double x) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { if (a[i] > 0) x = a[i]; a[i] = x; }
}

// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: 'x' is read after the loop, and the last iteration may not assign it
// CHECK: :[[@LINE+5]]:45: note: 'x' is written here
// CHECK: :[[@LINE+4]]:3: note: if its value is not needed, add '#pragma looplift parallel private(x)'
void last_match(int n, double *a, double *out) {
  double x = 0;
#pragma looplift offload
  for (int i = 0; i < n; i++) if (a[i] > 0) x = a[i];
  *out = x;
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: the pointer 'p' is read after the loop
// CHECK: :[[@LINE+4]]:33: note: 'p' is written here
// CHECK: :[[@LINE+3]]:3: note: if its value is not needed, add '#pragma looplift parallel private(p)'
void last_pointer(int n, double *a, double *p) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { p = a + i; a[i] = 0; }
  *p = 1;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: 'flag[0]' is a flag that may hold more than 0 or 1
// CHECK: :[[@LINE+3]]:45: note: it is updated here; a 'bool' would be reduced
void wide_flag(int n, double *a, int *flag) {
#pragma looplift offload
  for (int i = 0; i < n; i++) if (a[i] > 0) flag[0] = flag[0] || a[i] > 1;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: --strict-fp keeps the order of a floating-point reduction
// CHECK: :[[@LINE+3]]:31: note: 'sum' is accumulated here
void ordered_sum(int n, double *a, double sum) {
#pragma looplift offload
  for (int i = 0; i < n; i++) sum += a[i];
}

// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: an iteration reads what an earlier one wrote
// CHECK: :[[@LINE+6]]:33: note: 'a[t][k]' is written here
// CHECK: :[[@LINE+5]]:43: note: and read here as 'a[t - 1][k]'
// CHECK: :[[@LINE+4]]:5: warning: loop stays on the host: it is too short to launch on each iteration of the loop around it
void too_short(int n, double a[n][3]) {
#pragma looplift offload
  for (int t = 1; t < n; t++)
    for (int k = 0; k < 3; k++) a[t][k] = a[t - 1][k];
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: different iterations may write the same element
// CHECK: :[[@LINE+4]]:31: note: 'a[i * i % n]' is written here
// CHECK: :[[@LINE+3]]:3: note: if the iterations are independent, add '#pragma looplift parallel'
void squares(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i * i % n] = i;
}
