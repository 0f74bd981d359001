// A container that grows, is assigned, or is moved inside a region stays correct.
// expect: launches>=20
#include "case.h"
#include <vector>
int main() {
  std::vector<double> u(100), old(100), other(100);
  fill(u.data(), 100, 1), fill(other.data(), 100, 2);
#pragma looplift offload
  for (int t = 0; t < 5; ++t) {
    for (std::size_t i = 0; i < u.size(); ++i)
      u[i] += 1;
    u.resize(u.size() * 2, 0.5);
    for (double &x : u)
      x *= 0.75;
    old = u;
    for (std::size_t i = 1; i < u.size(); ++i)
      u[i] = old[i - 1];
    u.push_back(u.front());
    std::vector<double> fresh(other.size());
    for (std::size_t i = 0; i < fresh.size(); ++i)
      fresh[i] = other[i] + u[i];
    other = std::move(fresh);
  }
  show("u", u.data(), u.size()), show("old", old.data(), old.size()), show("other", other.data(), 100);
}
