// Each rank sweeps a slab of planes, and its inner planes while the halos
// travel. Like a translation, it collects the grids after the clock has
// stopped.
#include "../share.h"
#include "solver.h"

#include <mpi.h>

__attribute__((constructor)) static void start(void) { MPI_Init(NULL, NULL); }
__attribute__((destructor)) static void end(void) { MPI_Finalize(); }

static void sweep(long n, long first, long last, real r, const real *restrict u,
                  real *restrict next) {
  long plane = n * n, strips = count_strips(3, plane * sizeof(real));
  for (long strip = 0; strip < strips; strip++)
    for (long i = first; i <= last; i++) {
      struct range rows = piece(1, n - 1, strip, strips);
      for (long j = rows.first; j < rows.end; j++) {
        const real *in = &u[AT(i, j, 0)];
        real *out = &next[AT(i, j, 0)];
#pragma omp simd
        for (long k = 1; k < n - 1; k++)
          out[k] = (1 - 6 * r) * in[k] +
                   r * (in[k - plane] + in[k + plane] + in[k - n] + in[k + n] +
                        in[k - 1] + in[k + 1]);
      }
    }
}

void solve(int n, int steps, real r, real *u, real *next) {
  const int bytes = n * n * (int)sizeof(real);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  const struct range own = piece(1, n - 1, rank, ranks);
  const long first = own.first, last = own.end - 1;

  for (int t = 0; t < steps; t++) {
    MPI_Request all[4];
    MPI_Irecv(&u[AT(first - 1, 0, 0)], bytes, MPI_BYTE, below, 0,
              MPI_COMM_WORLD, &all[0]);
    MPI_Irecv(&u[AT(last + 1, 0, 0)], bytes, MPI_BYTE, above, 0, MPI_COMM_WORLD,
              &all[1]);
    MPI_Isend(&u[AT(first, 0, 0)], bytes, MPI_BYTE, below, 0, MPI_COMM_WORLD,
              &all[2]);
    MPI_Isend(&u[AT(last, 0, 0)], bytes, MPI_BYTE, above, 0, MPI_COMM_WORLD,
              &all[3]);
    sweep(n, first + 1, last - 1, r, u, next);
    MPI_Waitall(4, all, MPI_STATUSES_IGNORE);
    sweep(n, first, first, r, u, next);
    sweep(n, last, last, r, u, next);

    real *old = u;
    u = next;
    next = old;
  }
}

void collect(int n, real *u, real *next) {
  const int bytes = n * n * (int)sizeof(real);
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int owner = 0; owner < ranks; owner++) {
    const struct range slab = piece(1, n - 1, owner, ranks);
    const int size = (int)(slab.end - slab.first) * bytes;
    MPI_Bcast(&u[AT(slab.first, 0, 0)], size, MPI_BYTE, owner, MPI_COMM_WORLD);
    MPI_Bcast(&next[AT(slab.first, 0, 0)], size, MPI_BYTE, owner,
              MPI_COMM_WORLD);
  }
}
