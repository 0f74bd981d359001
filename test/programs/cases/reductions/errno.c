// The program tests errno after its loop.
// expect: launches>=1
#include "case.h"
#include <errno.h>
#include <math.h>
int main(void) {
  double *u = filled(600, 1), *v = filled(600, 2);
  u[595] = -1;
  errno = 0;
#pragma looplift offload
  for (int i = 0; i < 600; i++) v[i] = log(u[i]);
  puts(errno == EDOM ? "negative-density" : "fine");
  free(u), free(v);
}
