// Chunks are numbered, and other files may call the solver. The region goes around the call here.
// options: --from-omp
// flags: -fopenmp
// expect: launches>=10 to_device<=2*4096*8 from_device<=2*4096*8
#include "case.h"
void sweep(double *to, const double *from, int rows, int cols) {
  int chunk, r, c, per_row = cols / 16;
#pragma omp parallel for private(r, c) firstprivate(per_row) schedule(static)
  for (chunk = 0; chunk < rows * cols / 256; ++chunk) {
    const int top = 16 * (chunk / per_row), left = 16 * (chunk % per_row);
    for (r = top; r < top + 16; ++r)
#pragma omp simd
      for (c = left; c < left + 16; ++c)
        to[r * cols + c] = 0.5 * (from[r * cols + c] + (r > 0 ? from[(r - 1) * cols + c] : 0));
  }
}
void solve(double *a, double *b, int rows, int cols) {
  for (int t = 0; t < 10; t++) {
    sweep(b, a, rows, cols);
    double *old = a;
    a = b, b = old;
  }
}
int main(void) {
  double *a = filled(4096, 1), *b = filled(4096, 2);
  solve(a, b, 64, 64);
  show("a", a, 4096), show("b", b, 4096);
}
