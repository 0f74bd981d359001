// A vector that only the host grows does not disturb the arrays on the device.
// expect: launches>=20 to_device<=1000*8 from_device<=1000*8
#include "case.h"
#include <vector>
struct Run {
  std::vector<double> u = std::vector<double>(1000), history;
  double total = 0;
  void go() {
#pragma looplift offload
    for (int t = 0; t < 20; ++t) {
      total = 0;
      for (double &x : u) {
        x = 0.5 * x + 1;
        total += x;
      }
      history.push_back(total);
    }
  }
};
int main() {
  Run run;
  fill(run.u.data(), 1000, 1);
  run.go();
  show("u", run.u.data(), 1000), show("history", run.history.data(), 20);
}
