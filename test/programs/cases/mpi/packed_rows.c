// Halos of two rows are packed with a running index, by loops whose bounds are the rank's own.
// ranks: 2
// expect: launches>=60 to_device<=2*2*64*64*8+2*10*128*8 from_device<=2*2*64*64*8+2*10*128*8
#include "case.h"
#include <mpi.h>
#define U(i, j) u[(i) - left + 2 + ((j) - top + 2) * (width + 4)]

static void solve(int rank, int left, int right, int top, int bottom, int width, double *u, double *out, double *in) {
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int k = 0, j = bottom - 1; j <= bottom; j++)
      for (int i = left; i <= right; i++)
        out[k++] = U(i, j);
    MPI_Sendrecv(out, 2 * width, MPI_DOUBLE, 1 - rank, 0, in, 2 * width, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int k = 0, j = top - 2; j < top; j++)
      for (int i = left; i <= right; i++)
        U(i, j) = in[k++];
    for (int j = top; j <= bottom; j++)
      for (int i = left; i <= right; i++)
        U(i, j) = 0.5 * U(i, j) + 0.25 * (U(i, top - 1) + U(i, top - 2));
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double *u = filled(64 * 64, rank), *out = filled(120, 3), *in = filled(120, 4);
  solve(rank, 60 * rank, 60 * rank + 59, 7, 66, 60, u, out, in);
  if (rank == 0)
    show("u", u, 64 * 64);
  MPI_Finalize();
}
