// A receive that is posted before the region owns bytes between those that kernels write.
// expect: launches>=1
// ranks: 2
#include "case.h"
#include <mpi.h>
enum { N = 64 };
static double u[3][N * N];
int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  fill(&u[0][0], 3 * N * N, rank);
  double *edge = filled(N, 7 + rank);
  MPI_Request request;
  MPI_Irecv(&u[1][0], N, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
#pragma looplift offload
  {
    for (int f = 0; f < 3; f++)
      for (int i = N; i < N * N; i++) u[f][i] *= 0.5;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Ssend(edge, N, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int f = 0; f < 3; f++)
      for (int i = N; i < N * N; i++) u[f][i] += 1;
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == 0) show("u", &u[0][0], 3 * N * N);
  free(edge);
  MPI_Finalize();
}
