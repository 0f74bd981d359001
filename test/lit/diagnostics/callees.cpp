// Why the loops of a called function stay on the host.
// RUN: looplift %s -o %t.out 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

#define LOOP for (int i = 0; i < n; i++) a[i] += 1

// CHECK: :[[@LINE+1]]:13: warning: the loops of 'labelled' stay on the host: it contains a label
static void labelled(int n, double *a) { top: LOOP; }

// CHECK: :[[@LINE+1]]:13: warning: the loops of 'both_sides' stay on the host: a kernel calls it too
static void both_sides(int n, double *a) { LOOP; }

// CHECK: :[[@LINE+1]]:40: warning: loop stays on the host: an iteration reads what an earlier one wrote
static void serial(int n, double *a) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; }

static void tiny_is_quiet(double *a) { for (int i = 0; i < 3; i++) a[i] = 0; }

// CHECK: :[[@LINE+1]]:28: warning: the loops of 'replaceable' stay on the host: the linker may replace it
__attribute__((weak)) void replaceable(int n, double *a) { LOOP; }

// CHECK: :[[@LINE+1]]:13: warning: the loops of 'under_label' stay on the host: the region that calls it cannot keep data across calls, as it contains a label
static void under_label(int n, double *a) { LOOP; }

// CHECK: :[[@LINE+1]]:13: warning: the loops of 'indirect' stay on the host: the code that calls it is not translated
static void indirect(int n, double *a) { LOOP; }
static void labelled_caller(int n, double *a) { top: indirect(n, a); }

void run(int n, double *a) {
#pragma looplift offload
  {
    for (int i = 0; i < n; i++) both_sides(n, a + i * n);
    labelled(n, a);
    both_sides(n, a);
    serial(n, a);
    tiny_is_quiet(a);
    replaceable(n, a);
    labelled_caller(n, a);
  }
}

void with_label(int n, double *a) {
#pragma looplift offload
  { top: under_label(n, a); LOOP; }
}
