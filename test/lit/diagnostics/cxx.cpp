// What keeps a loop of C++ on the host.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: \
// RUN:   --implicit-check-not=error: --implicit-check-not=note:

union Handle { ~Handle(); int *one; long number; };
struct Made { Made(); };
struct Owned { ~Owned(); double x; };
static double &either(bool first, double &x, double &y) { if (first) return x; return y; }

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: its counter is a reference
void reference_counter(int n, double *a, int &i) {
#pragma looplift offload
  for (i = 0; i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+6]]:5: warning: loop stays on the host: it uses the reference 'y', which the region declares outside it
// CHECK: :[[@LINE+5]]:40: note: that happens here
void outer_reference(int n, double *a, double x) {
#pragma looplift offload
  {
    double &y = x;
    for (int i = 0; i < n; i++) a[i] = y;
  }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it uses 'a', an object that cannot be copied to a device
// CHECK: :[[@LINE+3]]:38: note: that happens here
void not_plain(int n, const Handle &a, long *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) b[i] = a.number;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it constructs a 'Made'
// CHECK: :[[@LINE+3]]:38: note: that happens here
void constructs(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { Made m; a[i] = 0; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it destroys 'o'
// CHECK: :[[@LINE+3]]:33: note: that happens here
void destroys(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { Owned o; a[i] = 0; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it destroys a temporary object
// CHECK: :[[@LINE+3]]:43: note: that happens here
void destroys_temporary(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = Owned{1}.x;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it calls 'either', which returns one of several references
// CHECK: :[[@LINE+3]]:54: note: that happens here
void several_references(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) { double x = 0, y = 0; either(i > 3, x, y) = 1; a[i] = x; }
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it throws an exception
// CHECK: :[[@LINE+3]]:45: note: that happens here
void throws(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) if (a[i] < 0) throw 1;
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it allocates or frees memory
// CHECK: :[[@LINE+3]]:31: note: that happens here
void allocates(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) delete new double(a[i]);
}

// CHECK: :[[@LINE+4]]:3: warning: loop stays on the host: it contains a 'try' block
// CHECK: :[[@LINE+3]]:31: note: that happens here
void catches(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) try { a[i] = 0; } catch (...) {}
}

// CHECK: :[[@LINE+3]]:3: warning: loop stays on the host: it is in a constexpr function
constexpr void constant(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: it names the global pointer 'model::field' with its scope; a local copy would do
// CHECK: :[[@LINE+4]]:3: note:
namespace model { double *field; }
void qualified_pointer(int n) {
#pragma looplift offload
  for (int i = 1; i < n; i++) model::field[i] = 0;
}

// CHECK: :[[@LINE+5]]:3: warning: loop stays on the host: 'a[...]' has a floating-point type that GPUs lack
// CHECK: :[[@LINE+4]]:31: note: that happens here
static void bump(long double &x) { x += 1; }
void wide_element(int n, long double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) bump(a[i]);
}
