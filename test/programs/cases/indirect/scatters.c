// Colliding updates: in a branch, to members, by a computed bin, in a helper, and as a maximum.
// expect: launches>=4
#include "case.h"
typedef struct { double mass, charge; } Cell;
typedef struct { int cells; Cell *cell; } Mesh;
static void count(int *bins, int which) { bins[which]++; }
int main(void) {
  enum { n = 30000 };
  double *x = filled(n, 1), sums[10][2] = {{0}};
  int *owner = malloc(n * sizeof *owner), bins[16] = {0}, last[7] = {0};
  Mesh mesh = {7, (Cell *)filled(14, 2)};
  for (int p = 0; p < n; p++)
    owner[p] = p * p % 7;
#pragma looplift offload extent(mesh.cell[0:mesh.cells])
  {
    for (int p = 0; p < n; p++) {
      const int c = owner[p];
      mesh.cell[c].mass += x[p];
      if (x[p] > 1.5)
        mesh.cell[(c + 1) % 7].charge = mesh.cell[(c + 1) % 7].charge - 0.5;
    }
    for (int p = 0; p < n; p++)
      for (int d = 0; d < 2; d++)
        sums[(int)((x[p] - 1) * 10)][d] += d + x[p];
    for (int p = 0; p < n; p++)
      count(bins, (int)(x[p] * 8));
    for (int p = 0; p < n; p++)
      last[owner[p]] = p > last[owner[p]] ? p : last[owner[p]];
  }
  show("cells", (double *)mesh.cell, 14), show("sums", &sums[0][0], 20);
  for (int i = 0; i < 16; i++)
    printf("%d %d\n", bins[i], last[i % 7]);
}
