// The claim settles a scatter that no analysis could, in a class, through a macro.
// options: --from-omp
// flags: -fopenmp
// expect: launches>=2
#include "case.h"
#include <vector>
#define PARALLEL _Pragma("omp parallel for")
struct Mesh {
  std::vector<double> in, out;
  std::vector<int> order;
  double total = 0;
  void permute() {
    PARALLEL
    for (size_t i = 0; i < order.size(); i++)
      out[order[i]] = 2 * in[i];
    double last = 0;
#pragma omp simd lastprivate(last)
    for (size_t i = 0; i < out.size(); i++)
      last = out[i] + 1, in[i] = last;
    total = last;
  }
};
int main() {
  Mesh m{std::vector<double>(1000), std::vector<double>(1000), {}};
  fill(m.in.data(), 1000, 1);
  for (int i = 0; i < 1000; i++)
    m.order.push_back(i * 7 % 1000);
  m.permute();
  printf("%.12g\n", m.total), show("in", m.in.data(), 1000);
}
