// Sums and products in each spelling, none of which starts from its identity.
// expect: launches>=2
#include "case.h"
int main(void) {
  int n = 5000;
  double *a = filled(n, 1), plus = 3, minus = 4, left = 5, chained = 6, product = 7;
  long count = 8;
  unsigned wrapped = 9, bits = 10;
#pragma looplift offload
  {
    for (int i = 0; i < n; i++) {
      plus += a[i];
      minus -= a[i];
      left = a[i] * a[i] + left;
      chained = chained + a[i] - 0.5 * a[n - 1 - i];
      if (a[i] > 1.5)
        count++;
      else
        plus += 1;
    }
    for (int i = 0; i < n; i++) {
      product *= 1 + (a[i] - 1.5) / 64;
      wrapped = wrapped * (2u * i + 1);
      bits ^= (unsigned)(a[i] * 1000);
    }
  }
  printf("%.12g %.12g %.12g %.12g %.12g\n", plus, minus, left, chained, product);
  printf("%ld %u %u\n", count, wrapped, bits);
}
