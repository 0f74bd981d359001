// Constructors that the library runs, or that are inherited, keep the addresses of local arrays.
// expect: launches>=3
#include "case.h"
#include <memory>
#include <vector>
static std::vector<const double *> registry;
struct Field {
  Field() : cells(4000, 1) { registry.push_back(cells.data()); }
  std::vector<double> cells;
};
struct Watcher {
  explicit Watcher(const double *p) : p(p) {}
  const double *p;
};
struct View : Watcher {
  using Watcher::Watcher;
};
int main() {
  std::vector<Field> fields(2);
  auto one = std::make_unique<Field>();
  std::vector<double> u(4000, 1);
  View view(u.data());
#pragma looplift offload
  {
    for (int i = 0; i < 4000; i++)
      fields[0].cells[i] += 2;
    for (int i = 0; i < 4000; i++)
      one->cells[i] += 3;
    for (int i = 0; i < 4000; i++)
      u[i] += 4;
  }
  for (const double *p : registry)
    show("field", p, 4000);
  show("view", view.p, 4000);
}
