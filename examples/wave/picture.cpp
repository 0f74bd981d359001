#include "picture.h"

#include <cmath>
#include <cstdio>

void draw(const Grid<double> &field) {
  const int across = field.cols() / 48 + 1, down = field.rows() / 16 + 1;
#pragma looplift serial
  for (int i = 0; i < field.rows(); i += down) {
#pragma looplift serial
    for (int j = 0; j < field.cols(); j += across)
      std::putchar(" .:+#"[int(std::fmin(4, 8 * std::fabs(field(i, j))))]);
    std::putchar('\n');
  }
}
