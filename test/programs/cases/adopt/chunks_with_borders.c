// No proof is within reach for these chunks. Whether the two arrays may be the same is not asked
// either, since that question would use up the solver's effort and leave the loop on the host.
// options: --from-omp --target=cpu
// flags: -fopenmp -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: launches>=6
#include "case.h"
static void blur(double *to, const double *from, int rows, int cols) {
  const int across = cols / 8, down = rows / 8;
#pragma omp parallel for
  for (int chunk = 0; chunk < across * down; ++chunk) {
    const int top = 8 * (chunk / across), left = 8 * (chunk % across);
    const int bottom = top + 8 < rows ? top + 8 : rows, right = left + 8 < cols ? left + 8 : cols;
    if (top == 0 || left == 0 || bottom == rows || right == cols)
      for (int y = top; y < top + 8; ++y)
        for (int x = left; x < left + 8; ++x) {
          double near = from[y * cols + x];
          if (y == 0 && x == 0)
            near = from[0];
          else if (y == 0 && x == cols - 1)
            near = from[x];
          else if (y == rows - 1 && x == cols - 1)
            near = from[y * cols + x] - from[(y - 1) * cols + x];
          else if (y == rows - 1 && x == 0)
            near = from[y * cols] - from[y * cols + 1];
          else if (y == 0)
            near = from[x + 1] + from[x - 1];
          else if (x == cols - 1)
            near = from[y * cols + x - 1] + from[(y + 1) * cols + x];
          else if (y == rows - 1)
            near = from[(y - 1) * cols + x] + from[y * cols + x + 1];
          else if (x == 0)
            near = from[(y + 1) * cols] + from[(y - 1) * cols];
          to[y * cols + x] = near;
        }
    else
      for (int y = top; y < top + 8; ++y)
        for (int x = left; x < left + 8; ++x)
          to[y * cols + x] = 0.5 * (from[(y - 1) * cols + x] + from[y * cols + x + 1]);
  }
}
int main(void) {
  double *a = filled(1024, 1), *b = filled(1024, 2);
  for (int t = 0; t < 3; t++)
    blur(b, a, 32, 32), blur(a, b, 32, 32);
  show("a", a, 1024), show("b", b, 1024);
}
