// Complex arithmetic, functions, sums and products.
// expect: launches>=3
#include "case.h"
#include <complex>
#include <vector>
using Complex = std::complex<double>;
int main() {
  const int n = 500;
  std::vector<Complex> psi(n), next(n);
  fill(reinterpret_cast<double *>(psi.data()), 2 * n, 1);
  const Complex step(0, 0.01);
  Complex sum = 1, product = 1;
  double norm = 0;
#pragma looplift offload
  {
    for (int i = 1; i < n - 1; ++i)
      next[i] = psi[i] + step * (psi[i - 1] - 2.0 * psi[i] + std::conj(psi[i + 1])) * std::exp(step);
    for (int i = 0; i < n; ++i) {
      sum = sum + next[i] * psi[i];
      norm += std::norm(next[i]) + next[i].real() + std::abs(psi[i]);
    }
    for (int i = 0; i < n; ++i) {
      Complex z = psi[i];
      z.imag(0.001);
      product *= z / z.real();
    }
  }
  printf("%.10g %.10g %.10g %.10g %.10g\n", sum.real(), sum.imag(), product.real(), product.imag(), norm);
  show("next", reinterpret_cast<double *>(next.data()), 2 * n);
}
