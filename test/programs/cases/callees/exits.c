// A function that may end the program costs nothing until it does.
// expect: launches>=7 to_device<=3000*8 from_device<=3000*8
#include "case.h"
static double *u;
static void goodbye(void) { show("u", u, 3000); }
static void check(double value) {
  if (value > 200) {
    puts("too large");
    exit(0);
  }
}
int main(void) {
  u = filled(3000, 1);
  atexit(goodbye);
#pragma looplift offload
  for (int t = 0; t < 100; t++) {
    for (int i = 0; i < 3000; i++)
      u[i] *= 2;
    check(u[0]);
  }
}
