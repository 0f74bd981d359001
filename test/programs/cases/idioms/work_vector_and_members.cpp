// A solver keeps a work vector, a least value and its place as members.
// expect: launches>=20 launches<=20
#include "case.h"
#include <vector>
struct Solver {
  int n = 80, layers = 17, place = -1;
  double least = 0;
  std::vector<double> u = std::vector<double>(n * layers), work = std::vector<double>(layers);
  void run() {
#pragma looplift offload
    for (int t = 0; t < 10; t++) {
      for (int p = 0; p < n; p++) {
        for (int k = 0; k < layers; k++)
          work[k] = u[p * layers + k];
        for (int k = 0; k < layers; k++)
          u[p * layers + k] = 0.5 * (work[k] + 0.9 * work[layers - 1 - k]);
      }
      least = 1e30;
      for (int i = 0; i < n * layers; i++)
        if (u[i] <= least)
          least = u[i], place = i;
      printf("%.12g %d\n", least, place);
    }
  }
};
int main() {
  Solver s;
  fill(s.u.data(), s.n * s.layers, 1);
  s.run();
  show("u", s.u.data(), s.n * s.layers), show("work", s.work.data(), s.layers);
}
