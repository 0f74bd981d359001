// The first receive is posted ahead of the region. Collectives move parts of vectors.
// ranks: 2
// expect: launches>=16
#include "case.h"
#include <mpi.h>
#include <vector>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::vector<double> u(1001, 1.0 + rank), all(20, 0.0);
  const std::vector<int> counts{4, 6}, starts{0, 10};
  double edge = 3 + rank;
  MPI_Request request;
  MPI_Irecv(&u[0], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
#pragma looplift offload
  for (int t = 0; t < 4; t++) {
    for (int i = 1; i < 1001; i++)
      u[i] += all[i % 20] + 0.001 * i;
    MPI_Send(&u[1000], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 1; i < 1001; i++)
      u[i] = 0.5 * (u[i] + u[0]) + edge;
    MPI_Allgatherv(&u[500], counts[rank], MPI_DOUBLE, all.data(), counts.data(), starts.data(), MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Bcast(&u[10], 5, MPI_DOUBLE, t % 2, MPI_COMM_WORLD);
    if (t < 3)
      MPI_Irecv(&u[0], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
  }
  if (rank == 0)
    show("u", u.data(), 1001), show("all", all.data(), 20);
  MPI_Finalize();
}
