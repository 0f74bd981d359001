// Mistakes in '#pragma looplift effects'.
// RUN: not looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=error:

int length;
double *field, scale;

#pragma looplift effects reads(p[2 * n:(n + length) / 2], scale) writes(field)
void right(const double *p, int n);

#pragma looplift effects
void touches_nothing(int step);

// CHECK: :[[@LINE+1]]:32: error: 'q' is neither a parameter of 'unknown_name' nor a global variable
#pragma looplift effects reads(q)
void unknown_name(double *p);

// CHECK: :[[@LINE+1]]:32: error: 'n' is not an array or a pointer
#pragma looplift effects reads(n[0:4])
void not_an_array(int n);

// CHECK: :[[@LINE+1]]:36: error: 'scale' is not an integer
#pragma looplift effects reads(p[0:scale])
void not_an_integer(double *p);

// CHECK: :[[@LINE+1]]:38: error: the bounds in 'effects' take integers, parameters and global variables
#pragma looplift effects reads(p[0:n % 2])
void remainder(double *p, int n);

// CHECK: :[[@LINE+1]]:9: error: '#pragma looplift effects' is not followed by the declaration of a function
#pragma looplift effects reads(field)
int not_a_function;
