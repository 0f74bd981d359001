// Clauses whose arguments cannot be parsed.
// RUN: %exits 1 looplift %s 2>&1 | FileCheck %s --implicit-check-not=error:

void f(int n, double *a) {

// CHECK: :[[@LINE+1]]:35: error: the clause 'teams' is given twice
#pragma looplift offload teams(1) teams(2)

// CHECK: :[[@LINE+1]]:36: error: the clause 'name' is given twice
#pragma looplift offload name("a") name("b")

// CHECK: :[[@LINE+1]]:26: error: expected '(' after 'scratch'
#pragma looplift offload scratch

// CHECK: :[[@LINE+1]]:26: error: expected ')' to close 'scratch'
#pragma looplift offload scratch(a

// CHECK: :[[@LINE+1]]:26: error: the clause 'scratch' is empty
#pragma looplift offload scratch()

// CHECK: :[[@LINE+1]]:26: error: expected a name in 'scratch'
#pragma looplift offload scratch(a,)

// CHECK: :[[@LINE+1]]:26: error: the clause 'threads' takes one number
#pragma looplift offload threads(8, 8)

// CHECK: :[[@LINE+1]]:31: error: expected a string, as in name("heat")
#pragma looplift offload name(heat)

// CHECK: :[[@LINE+1]]:37: error: unknown reduction operator '/'; expected one of +, *, min, max, &&, ||, &, |, ^
#pragma looplift parallel reduction(/ : n)

// CHECK: :[[@LINE+1]]:27: error: expected ':' after the operator, as in reduction(+ : sum)
#pragma looplift parallel reduction(+ n)

// CHECK: :[[@LINE+1]]:33: error: expected the outermost dimension as 'array[first:length]'
#pragma looplift offload extent(a)

// CHECK: :[[@LINE+1]]:33: error: expected the outermost dimension as 'array[first:length]'
#pragma looplift offload extent(a[n])

// CHECK: :[[@LINE+1]]:33: error: expected the outermost dimension as 'array[first:length]'
#pragma looplift offload extent(a[0:n][0:n])

// CHECK: :[[@LINE+1]]:34: error: use of undeclared identifier 'missing'
#pragma looplift offload scratch(missing)
  for (int i = 0; i < n; i++) a[i] = 0;
}
