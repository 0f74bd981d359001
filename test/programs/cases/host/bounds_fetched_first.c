// The elements that give a host range its bounds come back before that range does.
// expect: launches>=12
#include "case.h"
#include <string.h>
int main(void) {
  double *u = filled(4000, 1);
  int *c = calloc(8, sizeof *c);
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    for (int i = 0; i < 8; i++)
      c[i] += i * 50;
    for (int i = 0; i < 4000; i++)
      u[i] += 1;
    memmove(u + c[1], u + c[1] + 1, c[2] * sizeof *u);
  }
  show("u", u, 4000);
}
