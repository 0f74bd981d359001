// Helpers read and write global arrays, and read global pointers, structs and scalars that change.
// expect: launches>=13
#include "case.h"
#define N 30
static double grid[N][N], next[N][N];
double *source, *other;
static struct { int n; double *weights; } table;
double now = 0;
static const int reach[2] = {-1, 1};
static double around(int i, int j) {
  static const double share[2] = {0.2, 0.3};
  double sum = source[i * N + j] * now + table.weights[j] / table.n;
  for (int k = 0; k < 2; k++)
    sum += share[k] * (grid[i + reach[k]][j] + grid[i][j + reach[k]]);
  return sum;
}
static void keep(int i, int j) { grid[i][j] = next[i][j]; }
int main(void) {
  fill(&grid[0][0], N * N, 1);
  source = filled(N * N, 2), other = filled(N * N, 3);
  table.n = N, table.weights = filled(N, 4);
#pragma looplift offload
  for (int t = 0; t < 6; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        next[i][j] = around(i, j);
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        keep(i, j);
    now += 0.125;
    double *held = source;
    source = other, other = held;
  }
#pragma looplift offload
  for (int i = 0; i < N * N; i++) {
    source[i] += grid[i / N][i % N];
    now += other[i];
  }
  show("grid", &grid[0][0], N * N), show("source", source, N * N), show("now", &now, 1);
}
