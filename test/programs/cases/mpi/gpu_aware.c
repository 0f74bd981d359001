// With the device's addresses, not even the buffers cross after the first step.
// options: --gpu-aware-mpi
// ranks: 3
// expect: launches>=30 to_device<=3*2*5000*8+3*2*500*8 from_device<=3*2*5000*8+3*2*500*8
#include "case.h"
#include <mpi.h>
enum { N = 4000, HALO = 500 };
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &size);
  double *u = filled(N + 2 * HALO, rank), *v = filled(N + 2 * HALO, 9);
  const int up = (rank + 1) % size, down = (rank + size - 1) % size;
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    MPI_Request requests[2];
    for (int i = 0; i < N + 2 * HALO; i++)
      v[i] = 0.5 * (u[i] + v[i]);
    MPI_Sendrecv(v + N, HALO, MPI_DOUBLE, up, 0, v, HALO, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(v + N + HALO, HALO, MPI_DOUBLE, up, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(v + HALO, HALO, MPI_DOUBLE, down, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = HALO; i < N + HALO; i++)
      u[i] = 0.5 * (v[i - HALO] + v[i + HALO]);
  }
  if (rank == 0)
    show("u", u, N + 2 * HALO), show("v", v, N + 2 * HALO);
  MPI_Finalize();
}
