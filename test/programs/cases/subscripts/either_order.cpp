// A view with two run-time strides, by rows and by columns.
// expect: launches>=2 collapse>=2
#include "case.h"
struct View {
  double *first;
  int down, across;
  double &operator()(int i, int j) const { return first[i * down + j * across]; }
};
static void number(View v) {
#pragma looplift offload
  for (int i = 0; i < 6; ++i)
    for (int j = 0; j < 10; ++j)
      v(i, j) = 0.5 * v(i, j) + i + 2 * j;
}
int main() {
  double *cells = filled(60, 1);
  number({cells, 10, 1}), number({cells, 1, 6}), number({cells, 2, 3});
  show("cells", cells, 60);
}
