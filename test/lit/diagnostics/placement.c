// Pragmas that mark nothing, or the wrong thing.
// RUN: %exits 1 looplift %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+2]]:9: error: '#pragma looplift offload' is not followed by a loop or a block
void at_the_end(void) {
#pragma looplift offload
}

// CHECK: :[[@LINE+2]]:9: error: '#pragma looplift offload' is not followed by a loop or a block
void declaration(void) {
#pragma looplift offload
  int x;
}

// CHECK: :[[@LINE+2]]:9: error: '#pragma looplift offload' is not followed by a loop or a block
void empty_statement(void) {
#pragma looplift offload
  ;
}

// CHECK: :[[@LINE+3]]:9: error: '#pragma looplift parallel' is not followed by a loop
// CHECK: :[[@LINE+4]]:9: error: '#pragma looplift serial' is not followed by a loop
void not_a_loop(double *a) {
#pragma looplift parallel
  { a[0] = 0; }
#pragma looplift serial
  a[0] = 0;
}

// CHECK: :[[@LINE+3]]:9: error: the loop is already marked 'looplift serial'
void marked_twice(double *a) {
#pragma looplift serial
#pragma looplift parallel
  for (int i = 0; i < 64; i++) a[i] = 0;
}

// CHECK: :[[@LINE+2]]:9: error: '#pragma endscop' has no '#pragma scop'
void never_opened(void) {
#pragma endscop
}

// CHECK: :[[@LINE+2]]:9: error: '#pragma scop' is not followed by a loop or a block
void empty_scop(void) {
#pragma scop
#pragma endscop
}

// CHECK: :[[@LINE+4]]:9: error: '#pragma endscop' is not in the same block as its '#pragma scop'
void other_block(double *a) {
#pragma scop
  { a[0] = 0;
#pragma endscop
  }
}

// CHECK: :[[@LINE+2]]:9: error: '#pragma scop' has no '#pragma endscop'
void never_closed(double *a) {
#pragma scop
  a[0] = 0;
}
