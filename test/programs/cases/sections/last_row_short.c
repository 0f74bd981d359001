// The last row ends with its last column, before the pitch does, and a stride ends before its bound.
// expect: launches>=2
#include "guarded.h"
static void touch(int rows, int cols, int pitch, double *image, int n, double *sparse) {
#pragma looplift offload
  {
    for (int r = 0; r < rows; r++)
      for (int c = 0; c < cols; c++)
        image[r * pitch + c] += r - c;
    for (int i = 0; i < n; i += 7)
      sparse[i] *= 2;
  }
}
int main(void) {
  double *image = guarded(49 * 80 + 70, 1, GUARD_AFTER), *sparse = guarded(7 * 500 + 1, 2, GUARD_AFTER);
  touch(50, 70, 80, image, 7 * 500 + 6, sparse);
  show("image", image, 49 * 80 + 70), show("sparse", sparse, 7 * 500 + 1);
}
