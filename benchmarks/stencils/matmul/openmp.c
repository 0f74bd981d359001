// A blocked product of packed panels, with a tile of c in registers. Each
// element is summed in the serial order.

#include "../share.h"
#include "solver.h"

#include <stdlib.h>
#include <string.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES),
                                   aligned(sizeof(real)), may_alias));

enum {
  LANES = VECTOR_BYTES / sizeof(real),
  // Twelve sums, two vectors of b and an element of a fit in 16 registers.
  TILE_ROWS = 6,
  TILE_VECTORS = 2,
  TILE_COLUMNS = TILE_VECTORS * LANES,
  // A panel of b stays in the first cache, and a block of a in the second.
  DEPTH = 256,
  BLOCK_TILES = 16,
  BLOCK_ROWS = BLOCK_TILES * TILE_ROWS,
};

typedef real a_panel[DEPTH][TILE_ROWS];
typedef real b_panel[DEPTH][TILE_COLUMNS];

static long min(long a, long b) { return a < b ? a : b; }

static void pack_a(long n, long depth, long rows, const real *restrict a,
                   a_panel panel) {
  for (long k = 0; k < depth; k++)
    for (long r = 0; r < TILE_ROWS; r++)
      panel[k][r] = r < rows ? a[r * n + k] : 0;
}

static void pack_b(long n, long depth, long columns, const real *restrict b,
                   b_panel panel) {
  for (long k = 0; k < depth; k++)
    if (columns == TILE_COLUMNS)
      memcpy(panel[k], &b[k * n], sizeof panel[k]);
    else
      for (long j = 0; j < TILE_COLUMNS; j++)
        panel[k][j] = j < columns ? b[k * n + j] : 0;
}

static void add_tile(long depth, a_panel a, b_panel b, real *restrict c,
                     long pitch) {
  vector sum[TILE_ROWS][TILE_VECTORS];
  for (int r = 0; r < TILE_ROWS; r++)
    for (int v = 0; v < TILE_VECTORS; v++)
      sum[r][v] = *(vector *)&c[r * pitch + v * LANES];
#pragma unroll 4
  for (long k = 0; k < depth; k++)
    for (int r = 0; r < TILE_ROWS; r++)
      for (int v = 0; v < TILE_VECTORS; v++)
        sum[r][v] += a[k][r] * *(vector *)&b[k][v * LANES];
  for (int r = 0; r < TILE_ROWS; r++)
    for (int v = 0; v < TILE_VECTORS; v++)
      *(vector *)&c[r * pitch + v * LANES] = sum[r][v];
}

// The same for a tile that the edge of c cuts short.
static void add_edge_tile(long depth, a_panel a, b_panel b, real *c, long pitch,
                          long rows, long columns) {
  real tile[TILE_ROWS][TILE_COLUMNS] = {{0}};
  for (long r = 0; r < rows; r++)
    memcpy(tile[r], &c[r * pitch], columns * sizeof(real));
  add_tile(depth, a, b, (real *)tile, TILE_COLUMNS);
  for (long r = 0; r < rows; r++)
    memcpy(&c[r * pitch], tile[r], columns * sizeof(real));
}

// Adds to at most BLOCK_ROWS whole rows of c.
static void add_block(long n, long depth, long rows, const real *a, b_panel *b,
                      real *c) {
  a_panel packed[BLOCK_TILES];
  for (long i = 0; i < rows; i += TILE_ROWS)
    pack_a(n, depth, rows - i, &a[i * n], packed[i / TILE_ROWS]);
  for (long j = 0; j < n; j += TILE_COLUMNS, b++)
    for (long i = 0; i < rows; i += TILE_ROWS) {
      real *tile = &c[i * n + j];
      // The sums start from c, so the tile below should be on its way.
      for (long r = TILE_ROWS; r < min(2 * TILE_ROWS, rows - i); r++)
        __builtin_prefetch(&tile[r * n + min(TILE_COLUMNS, n - j) - 1], 1);
      if (i + TILE_ROWS <= rows && j + TILE_COLUMNS <= n)
        add_tile(depth, packed[i / TILE_ROWS], *b, tile, n);
      else
        add_edge_tile(depth, packed[i / TILE_ROWS], *b, tile, n,
                      min(TILE_ROWS, rows - i), min(TILE_COLUMNS, n - j));
    }
}

void solve(int n, real a[n][n], real b[n][n], real c[n][n]) {
  long panels = (n + TILE_COLUMNS - 1) / TILE_COLUMNS;
  b_panel *packed = aligned_alloc(64, panels * sizeof *packed);
  if (!packed)
    abort();
#pragma omp parallel
  {
    struct range rows = own_share(0, n);
    for (long i = rows.first; i < rows.end; i++)
      memset(c[i], 0, sizeof c[i]);
    for (long k = 0; k < n; k += DEPTH) {
      long depth = min(DEPTH, n - k);
#pragma omp for schedule(static)
      for (long j = 0; j < n; j += TILE_COLUMNS)
        pack_b(n, depth, min(TILE_COLUMNS, n - j), &b[k][j],
               packed[j / TILE_COLUMNS]);
      for (long i = rows.first; i < rows.end; i += BLOCK_ROWS)
        add_block(n, depth, min(BLOCK_ROWS, rows.end - i), &a[i][k], packed,
                  c[i]);
#pragma omp barrier
    }
  }
  free(packed);
}
