// A pipeline: each thread owns a strip of columns, and follows its left
// neighbour down the grid. Every point gets its serial value.

#include "../share.h"
#include "solver.h"

#include <sched.h>
#include <stdatomic.h>

// A point waits for its left neighbour, so one row leaves a core idle. This
// many rows advance together, each one column behind the row above.
enum { ROWS = 8 };

struct progress {
  _Alignas(64) atomic_long bands; // finished, over all sweeps
};

static void relax_row(long n, real *row, long first, long end) {
  for (long j = first; j < end; j++)
    row[j] = (real)0.25 * (row[j - n] + row[j + n] + row[j - 1] + row[j + 1]);
}

// Needs at least ROWS columns.
static void relax_band(long n, real *band, long first, long end) {
  real left[ROWS];
  for (long r = 0; r < ROWS; r++) {
    relax_row(n, &band[r * n], first, first + ROWS - r);
    left[r] = band[r * n + first + ROWS - r - 1];
  }
  for (long j = first + ROWS; j < end; j++)
#pragma unroll
    for (long r = ROWS - 1; r >= 0; r--) {
      real *point = &band[r * n + j - r];
      real up = r > 0 ? left[r - 1] : point[-n];
      *point = left[r] = (real)0.25 * (up + point[n] + left[r] + point[1]);
    }
  for (long r = 1; r < ROWS; r++)
    relax_row(n, &band[r * n], end - r, end);
}

static void wait_for(struct progress *other, long bands) {
  for (int spins = 0;
       atomic_load_explicit(&other->bands, memory_order_acquire) < bands;
       spins++)
    if (spins > 1000)
      sched_yield();
}

void solve(int n, int steps, real u[n][n]) {
  int threads = omp_get_max_threads();
  struct progress progress[threads];
  for (int thread = 0; thread < threads; thread++)
    atomic_init(&progress[thread].bands, 0);

#pragma omp parallel
  {
    int thread = omp_get_thread_num();
    struct range columns = own_share(1, n - 1);
    long bands = 0;
    for (int t = 0; t < steps; t++) {
      for (long i = 1; i < n - 1; i += ROWS) {
        bands++;
        if (thread > 0)
          wait_for(&progress[thread - 1], bands);
        if (i + ROWS <= n - 1 && columns.end - columns.first >= ROWS)
          relax_band(n, u[i], columns.first, columns.end);
        else
          for (long r = i; r < i + ROWS && r < n - 1; r++)
            relax_row(n, u[r], columns.first, columns.end);
        atomic_store_explicit(&progress[thread].bands, bands,
                              memory_order_release);
      }
#pragma omp barrier
    }
  }
}
