// Vectors behind references and members trade places, and may be one and the same or of unequal length.
// expect: launches>=18 to_device<=6*400*8 from_device<=6*400*8
#include "case.h"
#include <memory>
#include <vector>
using Field = std::vector<double>;
static void relax(Field &u, Field &next, int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; ++t) {
    for (std::size_t i = 1; i + 1 < u.size(); ++i)
      next[i] = 0.5 * (u[i - 1] + u[i + 1]);
    u.swap(next);
  }
}
struct Wave {
  std::unique_ptr<double[]> past{new double[400]}, now{new double[400]};
  void run(int n) {
#pragma looplift offload
    for (int t = 0; t < 9; ++t) {
      for (int i = 1; i < n - 1; ++i)
        past[i] = now[i - 1] + now[i + 1] - past[i];
      using std::swap;
      swap(past, this->now);
    }
  }
};
int main() {
  Field u(400), next(400), longer(500);
  fill(u.data(), 400, 1), fill(next.data(), 400, 2), fill(longer.data(), 500, 3);
  relax(u, next, 9), show("u", u.data(), 400), show("next", next.data(), 400);
  relax(u, u, 2), show("u", u.data(), 400);
  relax(u, longer, 1), show("u", u.data(), 500), show("longer", longer.data(), 400);
  Wave wave;
  fill(wave.past.get(), 400, 4), fill(wave.now.get(), 400, 5);
  wave.run(400), show("past", wave.past.get(), 400), show("now", wave.now.get(), 400);
}
