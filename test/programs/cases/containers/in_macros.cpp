// Containers and members that only macros name, and one that sizeof also sees.
// expect: launches>=3
#include "case.h"
#include <vector>
struct Box {
  int n = 30;
  double weights[12];
  std::vector<double> u = std::vector<double>(900);
  void smooth(std::vector<double> &out) const {
#define U(i, j) u[(i) * n + (j)]
#define LAST (out.size() - 1)
#pragma looplift offload
    for (int i = 1; i < n; ++i)
      for (int j = 0; j < n; ++j)
        out[i * n + j] = U(i - 1, j) * weights[j % (sizeof weights / sizeof *weights)] + LAST;
  }
};
#define CELL(i) box->u[i]
#define EACH(i) for (int i = 0; i < box->n * box->n; ++i)
int main() {
  Box *box = new Box;
  std::vector<double> out(900, 2.0);
  fill(box->weights, 12, 1), fill(box->u.data(), 900, 2);
  box->smooth(out);
#pragma looplift offload
  {
    EACH(i) CELL(i) += out[i];
    EACH(k) { out[k] = CELL(899 - k); }
  }
  show("out", out.data(), 900), show("u", box->u.data(), 900);
}
