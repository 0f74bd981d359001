// Seeded random datatypes and calls, between kernels and host accesses to the same array.
// ranks: 2
// expect: launches>=300
#include "case.h"
#include <mpi.h>
enum { N = 32, HALF = N * N / 2, TYPES = 24, STEPS = 300 };

static unsigned state = 1;
static int below(int limit) { return (int)((state = state * 1664525u + 1013904223u) >> 8) % limit; }

// Each names at most 24 floats, in the first half of a buffer.
static MPI_Datatype random_type(int *count) {
  int places[6], sizes[2] = {N / 2, N}, part[2] = {1 + below(6), 1 + below(4)}, start[2] = {below(8), below(20)};
  MPI_Datatype type, column;
  const int kind = below(6);
  *count = kind == 3 ? 1 + below(3) : 1;
  for (int i = 0; i < 6; i++)
    places[i] = (i * 5 + 3) % 6 * 70 + below(60);
  if (kind == 0)
    MPI_Type_vector(part[0], part[1], 5 + below(60), MPI_FLOAT, &type);
  else if (kind == 1)
    MPI_Type_create_subarray(2, sizes, part, start, MPI_ORDER_C, MPI_FLOAT, &type);
  else if (kind == 2)
    MPI_Type_create_indexed_block(6, part[1], places, MPI_FLOAT, &type);
  else if (kind == 3)
    MPI_Type_vector(8, 1, N, MPI_FLOAT, &column), MPI_Type_create_resized(column, 0, 2 * sizeof(float), &type);
  else if (kind == 4)
    MPI_Type_vector(8, 1, 2 * (1 + below(40)), MPI_SHORT, &type);
  else
    MPI_Type_contiguous(1 + below(20), MPI_FLOAT, &type);
  MPI_Type_commit(&type);
  return type;
}

int main(int argc, char **argv) {
  int rank, counts[TYPES], choices[STEPS][5];
  MPI_Datatype types[TYPES];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int peer = 1 - rank;
  float *u = (float *)malloc(4 * HALF * sizeof *u);
  double seen = 0;
  for (int i = 0; i < 4 * HALF; i++)
    u[i] = (float)((i * 7 + rank * 13) % 101);
  for (int i = 0; i < TYPES; i++)
    types[i] = random_type(&counts[i]);
  for (int t = 0; t < STEPS; t++)
    for (int i = 0; i < 5; i++)
      choices[t][i] = below(1000);
#pragma looplift offload
  for (int t = 0; t < STEPS; t++) {
    const int call = choices[t][0] % 5, count = counts[choices[t][1] % TYPES], first = choices[t][2];
    const int probe = choices[t][3], change = choices[t][4];
    const MPI_Datatype type = types[choices[t][1] % TYPES];
    float *from = u + (t % 2 ? 0 : HALF), *to = u + (t % 2 ? HALF : 0);
    MPI_Request requests[2];
    for (int i = first; i < 4 * HALF; i++)
      u[i] = (float)(((int)u[i] * 3 + t) % 101);
    if (change % 3 == 0)
      u[change] = (float)(t % 50);
    if (call == 0) {
      MPI_Sendrecv(from, count, type, peer, 0, to, count, type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (call == 1) {
      MPI_Sendrecv(from, count - 1, type, peer, 0, to, count, type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (call == 2) {
      MPI_Irecv(to, count, type, peer, 0, MPI_COMM_WORLD, &requests[0]);
      MPI_Isend(from, count - t % 2, type, peer, 0, MPI_COMM_WORLD, &requests[1]);
      for (int i = 2 * HALF; i < 4 * HALF; i++)
        u[i] += 1;
      seen += u[2 * HALF + probe];
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    } else if (call == 3) {
      MPI_Bcast(to, count, type, t % 2, MPI_COMM_WORLD);
    } else {
      MPI_Sendrecv_replace(to, count, type, peer, 0, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (probe % 2)
      seen += (int)u[probe] % 101;
  }
  for (int i = 0; i < 4 * HALF; i++)
    seen += (int)u[i] % 101 * (i % 13);
  if (rank == 0)
    printf("%.0f\n", seen);
  MPI_Finalize();
}
