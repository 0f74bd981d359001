// A called function packs columns in kernels, and only the buffers cross. The outer ranks have no peer.
// ranks: 3
// expect: launches>=90 to_device<=3*2*60*62*8+3*11*2*60*8 from_device<=3*2*60*62*8+3*10*2*60*8
#include "case.h"
#include <mpi.h>
enum { N = 60, W = N + 2 };
static void exchange(double *u, double *out, double *in, int left, int right) {
  MPI_Request requests[4];
  int count = 0;
  MPI_Irecv(in, N, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[count++]);
  MPI_Irecv(in + N, N, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[count++]);
  for (int i = 0; i < N; i++)
    out[i] = u[i * W + N], out[N + i] = u[i * W + 1];
  MPI_Isend(out, N, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[count++]);
  MPI_Isend(out + N, N, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[count++]);
  for (int done = 0, which; done < count; done++)
    MPI_Waitany(count, requests, &which, MPI_STATUS_IGNORE);
  for (int i = 0; i < N; i++)
    u[i * W] = in[i], u[i * W + N + 1] = in[N + i];
}
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &size);
  double *u = filled(N * W, rank), *v = filled(N * W, 9), *out = filled(2 * N, 1), *in = filled(2 * N, 2);
  double sums[2] = {0, 0};
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    exchange(u, out, in, rank > 0 ? rank - 1 : MPI_PROC_NULL, rank < size - 1 ? rank + 1 : MPI_PROC_NULL);
    double sum = 0;
    for (int i = 0; i < N; i++)
      for (int j = 1; j <= N; j++)
        v[i * W + j] = 0.5 * (u[i * W + j - 1] + u[i * W + j + 1]), sum += j * u[i * W + j];
    sums[t % 2] = sum;
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double *old = u;
    u = v, v = old;
  }
  if (rank == 1)
    printf("%.12g %.12g\n", sums[0], sums[1]), show("u", u, N * W);
  MPI_Finalize();
}
