// The user vouches for a scatter through a permutation, with a private temporary and a reduction.
// expect: launches>=1
#include "case.h"
static double scatter(int n, const int *to, const double *in, double *out) {
  double square, total = 10;
#pragma looplift offload extent(out[0:n])
  {
#pragma looplift parallel private(square) reduction(+ : total) threads(32)
    for (int i = 0; i < n; i++) {
      square = in[i] * in[i];
      out[to[i]] = square;
      total += square;
    }
  }
  return total;
}
int main(void) {
  enum { N = 5003 };
  static int to[N];
  for (int i = 0; i < N; i++)
    to[i] = i * 7 % N;
  double *in = filled(N, 1), *out = filled(N, 2);
  printf("%.12g\n", scatter(N, to, in, out));
  show("out", out, N);
}
