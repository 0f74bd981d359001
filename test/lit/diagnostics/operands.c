// Clauses that parse, but name the wrong thing.
// RUN: %exits 1 looplift %s 2>&1 | FileCheck %s --implicit-check-not=error:

#define LOOP for (int i = 0; i < n; i++) a[i] = 0
void f(int n, double x, double *a) {

// CHECK: :[[@LINE+1]]:34: error: expected the name of a variable in 'scratch'
#pragma looplift offload scratch(a[0])
  LOOP;

// CHECK: :[[@LINE+1]]:34: error: 'n' in 'scratch' is not an array or a pointer
#pragma looplift offload scratch(n)
  LOOP;

// CHECK: :[[@LINE+1]]:33: error: 'x' in 'extent' is not an array or a pointer
#pragma looplift offload extent(x[0:n])
  LOOP;

// CHECK: :[[@LINE+1]]:37: error: the bounds in 'extent' must be integers, without side effects
#pragma looplift offload extent(a[0:x])
  LOOP;

// CHECK: :[[@LINE+1]]:36: error: the bounds in 'extent' must be integers, without side effects
#pragma looplift offload extent(a[n++:4])
  LOOP;

// CHECK: :[[@LINE+1]]:35: error: 'collapse' needs a positive integer constant
#pragma looplift offload collapse(n)
  LOOP;

// CHECK: :[[@LINE+1]]:32: error: 'teams' needs a positive integer
#pragma looplift offload teams(0)
  LOOP;

// CHECK: :[[@LINE+1]]:34: error: 'threads' needs a positive integer
#pragma looplift offload threads(x)
  LOOP;

// CHECK: :[[@LINE+2]]:41: error: 'a' in 'reduction' is not a number
#pragma looplift offload
#pragma looplift parallel reduction(+ : a)
  LOOP;

// CHECK: :[[@LINE+2]]:52: error: 'x' is already named in a clause
#pragma looplift offload
#pragma looplift parallel private(x) reduction(+ : x)
  LOOP;

// CHECK: :[[@LINE+3]]:9: error: this region is part of the one around it, so its clauses belong there
#pragma looplift offload
  {
#pragma looplift offload name("inner")
    LOOP;
  }
}
