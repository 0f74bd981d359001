// Vectors and grids that are assigned or copied on each step are copied on the device.
// expect: launches>=30 to_device<=3*4000*8 from_device<=5*4000*8
#include "case.h"
#include <vector>
struct Pair {
  int n;
  std::vector<double> first, second;
};
static void relax(std::vector<double> &u) {
  const std::vector<double> old = u;
  for (size_t i = 1; i + 1 < u.size(); i++)
    u[i] = 0.5 * (old[i - 1] + old[i + 1]) + 1;
}
int main() {
  Pair now{4000, std::vector<double>(4000, 1), std::vector<double>(4000, 2)}, saved;
  std::vector<double> previous, on_host(3, 7), other;
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    previous = now.first;
    relax(now.first);
    now.first[5] += 1;
    for (int i = 0; i < now.n; i++)
      now.second[i] += previous[i] - now.first[i] * i;
    if (t == 3)
      saved = now;
    if (t == 7)
      now = saved;
    other = on_host;
  }
  show("first", now.first.data(), 4000), show("second", now.second.data(), 4000);
  show("previous", previous.data(), 4000), show("saved", saved.second.data(), 4000);
  show("other", other.data(), 3);
}
