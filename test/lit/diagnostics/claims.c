// A 'parallel' pragma that is disproved is an error.
// RUN: %exits 1 looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

// CHECK: :[[@LINE+6]]:3: error: loop is marked 'parallel', but an iteration reads what an earlier one wrote
// CHECK: :[[@LINE+5]]:31: note: 'a[i]' is written here
// CHECK: :[[@LINE+4]]:38: note: and read here as 'a[i - 1]'
void recurrence(int n, double *a) {
#pragma looplift offload
#pragma looplift parallel
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
}

// CHECK: :[[@LINE+6]]:3: error: loop is marked 'parallel', but 'x' carries its value from one iteration to the next
// CHECK: :[[@LINE+5]]:43: note: 'x' is written here
// CHECK: :[[@LINE+4]]:40: note: and read here, where this iteration may not have written it
void carried_scalar(int n, double *a, double x) {
#pragma looplift offload
#pragma looplift parallel private(x)
  for (int i = 0; i < n; i++) { a[i] = x; x = i; }
}

// CHECK: :[[@LINE+5]]:3: error: loop is marked 'parallel', but 'x' is reduced with '+', not '*'
// CHECK: :[[@LINE+4]]:31: note: it is updated here
void wrong_operator(int n, double *a, double x) {
#pragma looplift offload
#pragma looplift parallel reduction(* : x)
  for (int i = 0; i < n; i++) x += a[i];
}

// CHECK: :[[@LINE+3]]:9: error: 'collapse(2)' needs that many perfectly nested loops with independent bounds, but there is 1
void too_shallow(int n, double *a) {
#pragma looplift offload
#pragma looplift parallel collapse(2)
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+3]]:9: error: 'collapse(3)' needs that many perfectly nested loops with independent bounds, but there are 2
void triangular(int n, double a[n][n][n]) {
#pragma looplift offload
#pragma looplift parallel collapse(3)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < j; k++) a[i][j][k] = 0;
}

// CHECK: :[[@LINE+7]]:5: error: loop is marked 'parallel', but an iteration reads what an earlier one wrote
// CHECK: :[[@LINE+6]]:33: note: 'a[i][j]' is written here
// CHECK: :[[@LINE+5]]:43: note: and read here as 'a[i][j - 1]'
void inner_recurrence(int n, double a[n][n]) {
#pragma looplift offload
#pragma looplift parallel collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) a[i][j] = a[i][j - 1];
}
