// Faces of a 3-D grid as subarrays, by a neighbourhood collective, persistent requests and a scattered datatype.
// ranks: 2 4
// expect: launches>=48 to_device<=2*2*13824*8+2*12*8*576*8 from_device<=2*2*13824*8+2*12*14*576*8
#include "case.h"
#include <mpi.h>
enum { N = 24 };
static double u[N][N][N], v[N][N][N];

static MPI_Datatype face(int axis, int at) {
  int sizes[3] = {N, N, N}, part[3] = {N - 2, N - 2, N - 2}, start[3] = {1, 1, 1};
  MPI_Datatype type;
  part[axis] = 1, start[axis] = at;
  MPI_Type_create_subarray(3, sizes, part, start, MPI_ORDER_C, MPI_DOUBLE, &type), MPI_Type_commit(&type);
  return type;
}

int main(int argc, char **argv) {
  int rank, size, low, high, dims[2] = {0, 0}, wraps[2] = {0, 0}, ones[4] = {1, 1, 1, 1};
  int scattered[3] = {5 * N * N + 80, N * N + 76, 20 * N * N + 100};
  MPI_Aint zeros[4] = {0, 0, 0, 0};
  MPI_Comm grid;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size), MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // Each pair of ranks has a grid of its own, so that the result does not depend on their number.
  MPI_Comm pair;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair), MPI_Dims_create(2, 2, dims);
  MPI_Cart_create(pair, 2, dims, wraps, 0, &grid), MPI_Cart_shift(grid, 0, 1, &low, &high);
  MPI_Datatype sent[4] = {face(2, 1), face(2, N - 2), face(1, 1), face(1, N - 2)};
  MPI_Datatype received[4] = {face(2, 0), face(2, N - 1), face(1, 0), face(1, N - 1)}, few, brief = face(1, N - 1);
  MPI_Type_create_indexed_block(3, 2, scattered, MPI_DOUBLE, &few), MPI_Type_commit(&few);
  MPI_Recv_init(v, 1, brief, 1 - rank % 2, 0, grid, &requests[0]), MPI_Type_free(&brief);
  MPI_Send_init(v, 1, sent[2], 1 - rank % 2, 0, grid, &requests[1]);
  fill(u[0][0], N * N * N, rank), fill(v[0][0], N * N * N, 9);
#pragma looplift offload
  for (int t = 0; t < 12; t++) {
    MPI_Neighbor_alltoallw(u, ones, zeros, sent, u, ones, zeros, received, grid);
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        for (int k = 1; k < N - 1; k++)
          v[i][j][k] = 0.25 * (u[i][j - 1][k] + u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);
    MPI_Startall(2, requests);
    // It is shorter than its room in odd steps.
    double few_values[6] = {1, 2, 3, 4, 5, 6};
    MPI_Sendrecv(few_values, t % 2 ? 3 : 6, MPI_DOUBLE, 1 - rank % 2, 1, v, 1, few, 1 - rank % 2, 1, grid, MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        for (int k = 1; k < N - 1; k++)
          u[i][j][k] = 0.5 * (v[i][j][k] + v[i][j + 1][k]);
  }
  MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]), MPI_Type_free(&few);
  if (rank == 0)
    show("u", u[0][0], N * N * N), show("v", v[0][0], N * N * N);
  MPI_Finalize();
}
