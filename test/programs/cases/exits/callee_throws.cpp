// An exception from a callee passes through the region, and a destructor on its way reads the results.
// expect: launches>=6
#include "case.h"
static void reject(int t) {
  if (t == 2)
    throw t;
}
void (*volatile check)(int) = reject;
struct Witness {
  const double *a;
  ~Witness() { show("unwinding", a, 3000); }
};
static void advance(int n, double *a) {
  Witness witness{a};
#pragma looplift offload
  for (int t = 0; t < 5; t++) {
    for (int i = 0; i < n; i++)
      a[i] = 0.5 * a[i] + t;
    check(t);
  }
}
int main() {
  double *a = filled(3000, 1);
  for (int round = 0; round < 2; round++) {
    try {
      advance(3000, a);
    } catch (int t) {
      a[t] = -1;
    }
    show("a", a, 3000);
  }
}
