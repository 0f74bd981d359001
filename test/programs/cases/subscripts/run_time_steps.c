// A scatter with a run-time step, swapped arrays with two extents, and a tile size that one branch never uses.
// expect: launches>=9
#include "case.h"
static void gather(int n, int step, int cells, int also, int tile, const int *pick, double *a, double *b) {
#pragma looplift offload extent(a[0:cells], b[0:also])
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i += step)
      a[pick[i]] += 1;
    for (int i = 0; i < n; i++)
      b[i] = a[pick[i]];
    if (tile > 0) {
      for (int first = 0; first < n; first += tile)
        for (int i = first; i < (first + tile < n ? first + tile : n); i++)
          b[i] *= 0.5;
    } else {
      for (int i = 0; i < n; i++)
        b[i] *= 0.5;
    }
    double *held = a;
    a = b, b = held;
  }
}
int main(void) {
  int pick[200];
  double *a = filled(200, 1), *b = filled(200, 2);
  for (int i = 0; i < 200; i++)
    pick[i] = i * i % 13;
  gather(200, 2, 200, 200, 0, pick, a, b);
  show("a", a, 200), show("b", b, 200);
}
