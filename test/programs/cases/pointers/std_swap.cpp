// std::swap of pointers to rows moves no data.
// expect: launches>=9 collapse>=2 to_device<=2*40*50*8 from_device<=2*40*50*8
#include "case.h"
#include <utility>
using Row = double[50];
int main() {
  double *first = filled(40 * 50, 1), *second = filled(40 * 50, 2);
  Row *now = reinterpret_cast<Row *>(first), *next = reinterpret_cast<Row *>(second);
#pragma looplift offload
  for (int t = 0; t < 9; ++t) {
    for (int i = 1; i < 39; ++i)
      for (int j = 1; j < 49; ++j)
        next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
    std::swap(now, next);
  }
  show("first", first, 40 * 50), show("second", second, 40 * 50);
}
