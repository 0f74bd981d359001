// Vectors of vectors: swapped, of uneven length, as time levels, inside a class, and with rows that trade places.
// expect: launches>=24
#include "case.h"
#include <vector>
using Row = std::vector<double>;
using Table = std::vector<Row>;
static Table table(int rows, int cols, int more) {
  Table t;
  for (int i = 0; i < rows; ++i)
    t.emplace_back(cols + i * more), fill(t.back().data(), t.back().size(), i);
  return t;
}
class Image {
  Table pixels_ = table(10, 12, 0);

public:
  double &operator()(int i, int j) { return pixels_[i][j]; }
};
int main() {
  Table u = table(10, 12, 0), v = u, uneven = table(9, 0, 2), levels = table(2, 120, 0);
  Image image;
  const int nx = 10 + (rand() > RAND_MAX), ny = 12;
#pragma looplift offload
  for (int t = 0; t < 5; ++t) {
    for (std::size_t i = 1; i < u.size() - 1; ++i)
      for (std::size_t j = 1; j < u[0].size() - 1; ++j)
        image(i, j) += v[i][j] = 0.5 * (u[i - 1][j] + u[i][j + 1]);
    std::swap(u, v);
  }
#pragma looplift offload
  {
    for (std::size_t i = 0; i < uneven.size(); ++i)
      for (std::size_t j = 0; j < uneven[i].size(); ++j)
        uneven[i][j] += i;
    for (Row &row : uneven)
      for (double &x : row)
        x *= 2;
  }
#pragma looplift offload
  for (int t = 0; t < 6; ++t) {
    for (int i = 1; i < ny; ++i)
      for (int j = 1; j < nx; ++j)
        levels[(t + 1) % 2][i * nx + j] = levels[t % 2][(i - 1) * nx + j - 1] + 1;
    const Row &from = levels[(t + 1) % 2];
    Row &to = levels[t % 2];
    for (int i = 0; i < 119; ++i)
      to[i] += 0.1 * from[i + 1];
  }
#pragma looplift offload
  for (int t = 0; t < 5; ++t) {
    for (int i = 0; i < 10; ++i)
      for (int j = 0; j < 12; ++j)
        u[i][j] += i;
    std::swap(u[t], u[t + 2]);
  }
  for (const Table *t : {&u, &v, &uneven, &levels})
    for (const Row &row : *t)
      show("row", row.data(), row.size());
  show("image", &image(4, 0), 12);
}
