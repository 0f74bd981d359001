// What cannot run on a device stays on the host, each with its reason.
// expect: warning
// warns: std::vector<bool>
// warns: virtual function 'at'
// warns: allocates memory
// warns: static variable 'calls'
// warns: may throw
// warns: calls 'operator<<'
#include "case.h"
#include <iostream>
#include <vector>
struct Shape {
  virtual double at(int i) const { return i; }
  virtual ~Shape() = default;
};
struct Square : Shape {
  double at(int i) const override { return i * i; }
};
static int next() {
  static int calls = 0;
  return ++calls;
}
int main() {
  std::vector<double> u(20, 1.0);
  std::vector<bool> marks(20);
  const Square square;
  const Shape &shape = square;
#pragma looplift offload
  {
    for (int i = 0; i < 20; ++i)
      marks[i] = i % 3 == 0;
    for (int i = 0; i < 20; ++i)
      u[i] += shape.at(i);
    for (int i = 0; i < 20; ++i) {
      std::vector<double> work(i + 1, 2.0);
      u[i] += work[i];
    }
    for (int i = 0; i < 20; ++i)
      u[i] += next();
    for (int i = 0; i < 20; ++i)
      u.at(i) *= 2;
    for (int i = 0; i < 20; ++i)
      std::cout << u[i] << std::endl;
  }
}
