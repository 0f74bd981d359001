// A struct ends in v[1], and is allocated longer.
// expect: launches>=1
#include "case.h"
struct field { int n; double v[1]; };
int main(void) {
  int n = 600, *wet = calloc(n, sizeof *wet);
  struct field *f = malloc(sizeof *f + n * sizeof(double));
  f->n = n, fill(f->v, n, 1);
  for (int i = 0; i < n; i += 3) wet[i] = 1;
#pragma looplift offload
  for (int i = 0; i < f->n; i++)
    if (wet[i]) f->v[i] *= 2;
  show("v", f->v, n);
  free(f), free(wet);
}
