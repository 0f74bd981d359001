// Seven forms of time loops that a GPU takes in passes of several steps.
#include <cstdio>
#include <utility>
#include <vector>
constexpr int N = 30, M = 270, Steps = 41;
template <class T> static void fill(T *p, int count) {
  for (int i = 0; i < count; i++)
    p[i] = T(i * 7919 % 13 % 5 / 2);
}
template <class T> static void show(const T *p, int count) {
  unsigned hash = 0;
  for (unsigned i = 0; i < count * sizeof *p; i++)
    hash = hash * 31 + reinterpret_cast<const unsigned char *>(p)[i];
  std::printf("%x\n", hash);
}
static void floats() {
  static float u[2][12][36][40];
  fill(&u[0][0][0][0], sizeof u / (sizeof(float)));
#pragma looplift offload
  for (int t = 0; t < Steps; t++)
    for (int i = 1; i < 11; i++)
      for (int j = 1; j < 35; j++)
        for (int k = 1; k < 39; k++)
          u[(t + 1) & 1][i][j][k] = 0.25f * (u[t & 1][i - 1][j][k] + u[t & 1][i][j + 1][k] + u[t & 1][i][j][k - 1] + 1);
  show(&u[0][0][0][0], 2 * 12 * 36 * 40);
}
static void interleaved() {
  static double u[N][M][2];
  fill(&u[0][0][0], N * M * 2);
#pragma looplift offload
  for (int t = 0; t < Steps; t++) {
    for (int i = 1; i < N; i++)
      for (int j = 1; j < M; j++)
        u[i][j][1] += 0.25 * (u[i - 1][j][0] - u[i][j - 1][0]);
    for (int i = 0; i < N - 1; i++)
      for (int j = 0; j < M - 1; j++)
        u[i][j][0] += 0.25 * (u[i][j + 1][1] - u[i + 1][j][1]);
  }
  show(&u[0][0][0], N * M * 2);
}
struct Grid {
  int pitch;
  std::vector<double> cells;
  double &operator()(int i, int j) { return cells[i * pitch + j]; }
};
static void classes(Grid &a, Grid &b) {
#pragma looplift offload
  for (int t = 0; t < Steps; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < M - 1; j++)
        b(i, j) = 0.5 * (a(i - 1, j + 1) + a(i + 1, j - 1));
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < M - 1; j++)
        a(i, j) = 0.5 * (b(i, j + 1) + b(i + 1, j));
  }
}
static void rows(int n, int m, double *u, double *next) {
#pragma looplift offload
  for (int t = 0; t < Steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) {
        const int at = i * m + j;
        next[at] = 0.25 * (u[at - m] + u[at + m] + u[at - 1] + u[at + 1]);
      }
    std::swap(u, next);
  }
}
#define ARM(d) (w[d] * (u[(i - d) * m + j] + u[(i + d) * m + j] + u[i * m + j - d] + u[i * m + j + d]))
static void weights(int n, int m, const double *w, double *u, double *next) {
#pragma looplift offload
  for (int t = 0; t < Steps; t++) {
    for (int i = 4; i < n - 4; i++)
      for (int j = 4; j < m - 4; j++)
        next[i * m + j] = w[0] * u[i * m + j] + ARM(1) + ARM(2) + ARM(3) + ARM(4);
    std::swap(u, next);
  }
}
template <class T> void cells(int n, int m, T *now, T *next) {
#pragma looplift offload
  for (int t = 0; t < Steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        next[i * m + j] = (now[(i - 1) * m + j - 1] + now[i * m + j + 1] + now[(i + 1) * m + j]) % 3;
    std::swap(now, next);
  }
}
static void called(int n, int m, int steps, double *u, double *next) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        next[i * m + j] = 0.5 * (u[(i + 1) * m + j] + u[i * m + j - 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        u[i * m + j] = 0.5 * (next[(i - 1) * m + j] + next[i * m + j + 1]);
  }
}
int main() {
  floats();
  interleaved();
  Grid a{M, std::vector<double>(N * M)}, b{M + 3, std::vector<double>(N * (M + 3))};
  double *u = a.cells.data(), *next = b.cells.data();
  fill(u, N * M), fill(next, N * M);
  classes(a, b), show(u, N * M), show(next, N * M);
  rows(N, M, u, next), show(u, N * M), show(next, N * M);
  const double w[] = {0.5, 0.0625, 0.03125, 0.015625, 0.0078125};
  weights(N, M, w, u, next), show(u, N * M), show(next, N * M);
  std::vector<int> now(N * M), later(N * M);
  fill(now.data(), N * M);
  cells(N, M, now.data(), later.data()), show(now.data(), N * M), show(later.data(), N * M);
  std::vector<long> wide(now.begin(), now.end()), other(N * M);
  cells(N, M, wide.data(), other.data()), show(wide.data(), N * M);
#pragma looplift offload
  for (int round = 0; round < 2; round++)
    called(N, M, Steps, u, next);
  show(u, N * M), show(next, N * M);
}
