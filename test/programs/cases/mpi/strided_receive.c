// A column is received into an array while a kernel writes the columns beside it.
// ranks: 2
// expect: launches>=24
#include "case.h"
#include <mpi.h>
enum { N = 40 };
static double u[N][N], v[N][N];
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Datatype column;
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column), MPI_Type_commit(&column);
  fill(u[0], N * N, rank), fill(v[0], N * N, 7);
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    MPI_Request request;
    MPI_Irecv(&u[0][0], 1, column, 1 - rank, 0, MPI_COMM_WORLD, &request);
    for (int i = 0; i < N; i++)
      for (int j = 1; j < N; j++)
        u[i][j] = 0.5 * (u[i][j] + v[i][j - 1]);
    MPI_Send(&u[0][N - 1], 1, column, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    v[1][1] += u[5][5];
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        v[i][j] = u[i][j] + 0.1 * t;
  }
  if (rank == 0)
    show("u", u[0], N * N), show("v", v[0], N * N);
  MPI_Finalize();
}
