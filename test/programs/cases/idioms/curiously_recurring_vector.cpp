// The operators of a small vector are in a base that casts itself down, and expressions hold their operands' addresses.
// expect: launches>=10 to_device<=500*48 from_device<=500*48
#include "case.h"
#include <vector>
template <class E> struct Formula {
  const E &self() const { return static_cast<const E &>(*this); }
  double size() const { return self()[0] * self()[0] + self()[1] * self()[1] + self()[2] * self()[2]; }
};
template <class A, class B> struct Sum : Formula<Sum<A, B>> {
  const A &a;
  const B &b;
  Sum(const A &a, const B &b) : a(a), b(b) {}
  double operator[](int d) const { return a[d] + b[d]; }
};
template <class A, class B> Sum<A, B> operator+(const Formula<A> &a, const Formula<B> &b) { return {a.self(), b.self()}; }
struct Triple : Formula<Triple> {
  double part[3];
  double operator[](int d) const { return part[d]; }
  template <class E> void blend(const Formula<E> &e, double weight) {
    for (int d = 0; d < 3; d++)
      part[d] = weight * e.self()[d];
  }
};
int main() {
  std::vector<Triple> place(500), speed(500);
  fill(place[0].part, 1500, 1), fill(speed[0].part, 1500, 2);
#pragma looplift offload
  for (int t = 0; t < 10; t++)
    for (int i = 0; i < 500; i++) {
      Triple push = speed[i];
      push.part[2] -= 0.1;
      place[i].blend(place[i] + push, 1 / (1 + (speed[i] + push).size()));
    }
  show("place", place[0].part, 1500);
}
