#include "../share.h"
#include "solver.h"

static void update_magnetic(long n, real c, const real *restrict ez,
                            real *restrict hx, real *restrict hy) {
#pragma omp simd
  for (long j = 0; j < n - 1; j++) {
    hx[j] -= c * (ez[j + 1] - ez[j]);
    hy[j] += c * (ez[j + n] - ez[j]);
  }
}

static void update_electric(long n, real c, real *restrict ez,
                            const real *restrict hx, const real *restrict hy) {
#pragma omp simd
  for (long j = 1; j < n - 1; j++)
    ez[j] += c * (hy[j] - hy[j - n] - hx[j] + hx[j - 1]);
}

// Both fields are updated in one pass over each thread's rows.
void solve(int n, int steps, real c, real ez[n][n], real hx[n][n],
           real hy[n][n], const real *source) {
#pragma omp parallel
  {
    struct range rows = own_share(0, n);
    long last = rows.end - 1;
    for (int t = 0; t < steps; t++) {
      // The last row reads the next thread's old field, and that thread reads
      // this row's new one.
      if (rows.first <= last && last < n - 1)
        update_magnetic(n, c, ez[last], hx[last], hy[last]);
#pragma omp barrier
      for (long i = rows.first; i <= last; i++) {
        if (i < last)
          update_magnetic(n, c, ez[i], hx[i], hy[i]);
        if (i > 0 && i < n - 1)
          update_electric(n, c, ez[i], hx[i], hy[i]);
        if (i == n / 2)
          ez[i][n / 2] += source[t];
      }
#pragma omp barrier
    }
  }
}
