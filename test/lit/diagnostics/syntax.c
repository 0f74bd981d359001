// Pragmas that cannot be parsed. One run reports them all.
// RUN: %exits 1 looplift %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+1]]:9: error: '#pragma looplift offload' belongs inside a function
#pragma looplift offload

void f(int n, double *a) {

// CHECK: :[[@LINE+1]]:9: error: expected offload, parallel, serial or effects after '#pragma looplift'
#pragma looplift

// CHECK: :[[@LINE+1]]:18: error: unknown pragma 'looplift ofload'; did you mean 'offload'?
#pragma looplift ofload

// CHECK: :[[@LINE+1]]:18: error: unknown pragma 'looplift kernels'; expected one of offload, parallel, serial
#pragma looplift kernels

// CHECK: :[[@LINE+1]]:26: error: unknown clause 'scrach'; did you mean 'scratch'?
#pragma looplift offload scrach(a)

// CHECK: :[[@LINE+1]]:26: error: unknown clause 'copyin'; expected one of scratch, extent, name, collapse, teams, threads
#pragma looplift offload copyin(a)

// CHECK: :[[@LINE+1]]:27: error: unknown clause 'copyin'; expected one of private, reduction, collapse, teams, threads
#pragma looplift parallel copyin(a)

// CHECK: :[[@LINE+1]]:25: error: unknown clause 'nowait'
#pragma looplift serial nowait

// CHECK: :[[@LINE+1]]:26: error: the clause 'private' does not belong on 'looplift offload'
#pragma looplift offload private(n)

// CHECK: :[[@LINE+1]]:27: error: the clause 'scratch' does not belong on 'looplift parallel'
#pragma looplift parallel scratch(a)

// CHECK: :[[@LINE+1]]:25: error: the clause 'collapse' does not belong on 'looplift serial'
#pragma looplift serial collapse(2)

  for (int i = 0; i < n; i++) a[i] = 0;
}
