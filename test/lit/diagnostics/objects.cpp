// What keeps a loop over objects, globals, rows or a template's arguments on the host.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

#include <vector>
using Field = std::vector<double>;

struct Counter {
  int hits = 0, size = 9;
  unsigned flag : 1;
  int peek() const { return hits; }
  int flagged() const { return flag; }
  double scale(double x) const { return x * size; }
  void method_in_macro(int n, double *a);
};

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it changes 'c.hits', and passes the object that holds it to a function
// CHECK: :[[@LINE+3]]:50: note: that happens here
void passed_while_changed(int n, double *a, Counter &c) {
#pragma looplift offload
  for (int i = 0; i < n; i++) c.hits = i, a[i] = c.peek();
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: a called function reads 'c.flag', a bit-field or an unnamed member
// CHECK: :[[@LINE+3]]:38: note: that happens here
void bit_field(int n, double *a, const Counter &c) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = c.flagged();
}

#define SCALED(x) (1 + scale(x))
// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: a macro names 'scale' in a way that a kernel cannot replace
// CHECK: :[[@LINE+3]]:38: note: that happens here
void Counter::method_in_macro(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = SCALED(a[i]);
}

class Hidden {
  double total = 0;
public:
  double &sum() { return total; }
};
// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it changes 'h.total', and passes the object that holds it to a function
// CHECK: :[[@LINE+3]]:31: note: that happens here
void private_sum(int n, const double *a, Hidden &h) {
#pragma looplift offload
  for (int i = 0; i < n; i++) h.sum() += a[i];
}

struct Mixed {
  double table[100];
  double *rest;
  double at(int i) const { return table[i] + rest[i]; }
};
// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: a called function uses both the array 'm.table' and a pointer of the same object
// CHECK: :[[@LINE+3]]:40: note: that happens here
void array_and_pointer(double *a, const Mixed &m) {
#pragma looplift offload
  for (int i = 0; i < 100; i++) a[i] = m.at(i);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it swaps objects that all its iterations share
// CHECK: :[[@LINE+3]]:31: note: that happens here
void shared_swap(int n, Field &u, Field &v) {
#pragma looplift offload
  for (int i = 0; i < n; i++) u.swap(v);
}

struct Moves {
  Moves(Moves &&);
  Moves &operator=(Moves &&);
};
// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it swaps objects whose class has copy or move operations of its own
// CHECK: :[[@LINE+3]]:41: note: that happens here
void own_moves(int n, Moves &a, Moves &b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) std::swap(a, b);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls 'push_back', which may allocate memory
// CHECK: :[[@LINE+3]]:31: note: that happens here
void grows(int n, Field &u) {
#pragma looplift offload
  for (int i = 0; i < n; i++) u.push_back(i);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it assigns a member through a pointer that is itself assigned
// CHECK: :[[@LINE+5]]:5: note: that happens here
void moving_pointer(int n, Counter *a, Counter *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    Counter *either = i % 2 ? a : b;
    either->hits++;
  }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it defines a lambda that copies or changes what it captures
// CHECK: :[[@LINE+3]]:38: note: that happens here
void changing_capture(int n, Field &u, const Field &v) {
#pragma looplift offload
  for (int i = 0; i < n; i++) u[i] = [v](int k) { return v[k]; }(i);
}

extern double elsewhere;
double tally;
static double far() { return elsewhere; }
static void note(double x) { tally += x; }
// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: it calls 'far', which uses the global variable 'elsewhere', which another file defines
// CHECK: :[[@LINE+5]]:38: note: that happens here
// CHECK: :[[@LINE+6]]:3: warning: loop stays on the host: it changes the global variable 'tally', which a called function uses
// CHECK: :[[@LINE+5]]:31: note: that happens here
void globals(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = far();
#pragma looplift offload
  for (int i = 0; i < n; i++) note(a[i]);
}

Counter *deep;
static int through() { return deep->size; }
// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: a called function reaches an object or a member array through the global 'deep'; pass it as an argument
// CHECK: :[[@LINE+3]]:38: note: that happens here
void global_path(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = through();
}

// CHECK: :[[@LINE+6]]:5: warning: loop stays on the host: another variable hides 'c'
void hidden_root(int n, Counter &c, double *a) {
#pragma looplift offload
  {
    const Counter &same = c;
    const int c = 2;
    for (int i = 0; i < n; i++) a[i] = same.size + c;
  }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: the part of each row of 'a' that is used is not known in advance
// CHECK: :[[@LINE+3]]:31: note: that happens here
void unknown_columns(int n, double **a, const float *column) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i][(int)column[i]] = 0;
}

struct Block { double sum, *cells; };
// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: it changes elements of 'blocks', which also hold pointers that it follows
void written_table(int n, Block *blocks) {
#pragma looplift offload
  for (int i = 0; i < n; i++) blocks[i].sum = blocks[i].cells[0];
}

// CHECK: :[[@LINE+2]]:9: warning: region stays on the host: it is in a template that this file does not instantiate
template <class T> void never_used(T *a) {
#pragma looplift offload
  for (int i = 0; i < 100; i++) a[i] = 0;
}

// CHECK: :[[@LINE+3]]:9: warning: region stays on the host: the instantiations of its template need different code, and no test can tell them apart
// CHECK: :[[@LINE+2]]:9: note: in the instantiation with F = {{.*}}
template <class F> void each(F f) {
#pragma looplift offload
  for (int i = 0; i < 100; i++) f(i);
}
void two_lambdas(double *a, double *b) {
  each([a](int i) { a[i] = 0; });
  each([b](int i) { b[i] += 1; });
}
