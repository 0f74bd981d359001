// Loops whose bodies do something that a device cannot.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
double unknown(double);
_Thread_local double own;
static double logged(double x) { puts("called"); return x; }
static void clear(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; }

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls 'rand'
// CHECK: :[[@LINE+3]]:38: note: that happens here
void library_call(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = rand();
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls 'printf'
// CHECK: :[[@LINE+3]]:31: note: that happens here
void prints(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) printf("%f", a[i]);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls 'unknown', whose effects are unknown
// CHECK: :[[@LINE+3]]:38: note: that happens here
void unknown_call(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = unknown(i);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls through a function pointer
// CHECK: :[[@LINE+3]]:38: note: that happens here
void indirect_call(int n, double *a, double f(double)) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = f(i);
}

void loop_in_callee(int n, double *a) {
#pragma looplift offload
  for (int t = 0; t < n; t++) clear(n, a);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it uses the thread-local variable 'own'
// CHECK: :[[@LINE+3]]:38: note: that happens here
void per_thread(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = own;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it uses 'a[i]', which is volatile or atomic
// CHECK: :[[@LINE+3]]:31: note: that happens here
void is_volatile(int n, volatile double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it computes in 'long double', which GPUs lack
// CHECK: :[[@LINE+3]]:38: note: that happens here
void wide_arithmetic(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = a[i] * 2.0L;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it uses an address as a number
// CHECK: :[[@LINE+3]]:38: note: that happens here
void address_value(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = (long)&a[i];
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it compares addresses
// CHECK: :[[@LINE+3]]:38: note: that happens here
void address_order(int n, double *a, double *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = a < b;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it declares the static variable 'x'
// CHECK: :[[@LINE+3]]:33: note: that happens here
void static_variable(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { static double x; a[i] = x; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it declares the variable-length array 'row'
// CHECK: :[[@LINE+3]]:33: note: that happens here
void variable_length(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { double row[n]; row[0] = i; a[i] = row[0]; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it contains a label
// CHECK: :[[@LINE+3]]:33: note: that happens here
void label(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { again: a[i] = 0; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it contains an OpenMP directive
// CHECK: :[[@LINE+4]]:1: note: that happens here
void directive(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    a[0] += 1;
  }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it contains assembly code
// CHECK: :[[@LINE+3]]:33: note: that happens here
void assembly(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { __asm__(""); a[i] = 0; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it contains a statement of an unusual kind
// CHECK: :[[@LINE+3]]:43: note: that happens here
void computed_goto(int n, double *a, void *to) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { a[i] = 0; goto *to; }
  done: to = &&done;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it has an expression of an unusual kind
// CHECK: :[[@LINE+3]]:38: note: that happens here
void variable_arguments(int n, double *a, va_list list) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = va_arg(list, double);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls 'logged', which calls 'puts'
// CHECK: :[[@LINE+3]]:38: note: that happens here
void effect_in_callee(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = logged(i);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: the array behind 'p[i]' cannot be traced
// CHECK: :[[@LINE+3]]:63: note: that happens here
void chosen_array(int n, double *a, double *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { double *p = a[i] > 0 ? a : b; p[i] = 0; }
}
