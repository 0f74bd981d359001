// Rows of a triangle, rows in one block, and rows that are shared, which only reading allows.
// expect: launches>=3
#include "case.h"
static void add(int n, double **to, double **from) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    double *row = to[i];
    for (int j = 0; j <= i; j++)
      row[j] += from[i][i - j];
  }
}
int main(void) {
  enum { n = 12 };
  double *triangle[n], *block[n], *same[n], *all = filled(n * n, 1), *one = filled(n, 2);
  for (int i = 0; i < n; i++)
    triangle[i] = filled(i + 1, i), block[i] = all + i * n, same[i] = one;
  add(n, triangle, block), add(n, block, same), add(n, block, triangle);
  add(n, same, block), add(n, block, block), add(0, NULL, NULL);
  for (int i = 0; i < n; i++)
    show("triangle", triangle[i], i + 1);
  show("all", all, n * n), show("one", one, n);
}
