// Unknown code calls a translated function. Only the array that has escaped moves for it.
// expect: launches>=20 to_device<=10*3000*8+3000*8 from_device<=10*3000*8+3000*8
// warns: whole arrays cross between host and device on every step
#include "case.h"
static double *watched;
static void scale(int n, double *a, double by) {
  for (int i = 0; i < n; i++)
    a[i] = by * a[i] + 1;
}
static void peek(void) {
  scale(3000, watched, 0.5);
  printf("%.15g\n", watched[10]);
}
void *volatile hook = (void *)peek;
int main(void) {
  double *a = watched = filled(3000, 1), *own = filled(3000, 2);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    scale(3000, a, 1.5);
    scale(3000, own, 0.9);
    ((void (*)(void))hook)();
  }
  show("a", a, 3000), show("own", own, 3000);
}
