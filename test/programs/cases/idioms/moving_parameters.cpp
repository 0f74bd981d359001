// Functions walk the pointers that they are given, by a count and up to an end.
// expect: launches>=20 launches<=20 to_device<=2*3000*8 from_device<=2*3000*8
#include "case.h"
static double *scale(size_t count, const double *from, double *to) {
  while (count--)
    *to++ = 0.9 * *from++;
  return to;
}
static void shift(const double *begin, const double *end, double *to) {
  for (const double *p = begin; p != end; ++p, ++to)
    *to = *p + 0.25;
}
int main() {
  double *u = filled(3000, 1), *v = filled(3000, 2);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    const double *end = scale(3000, u, v);
    shift(v, end, u);
  }
  show("u", u, 3000);
}
