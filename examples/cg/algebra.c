#include "algebra.h"

double dot(int count, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += x[i] * y[i];
  return sum;
}

void axpy(int count, double a, const double *x, double *y) {
  for (int i = 0; i < count; i++)
    y[i] += a * x[i];
}

void xpay(int count, const double *x, double a, double *y) {
  for (int i = 0; i < count; i++)
    y[i] = x[i] + a * y[i];
}

void apply(int n, const double *x, double *y) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      y[i * n + j] = 4 * x[i * n + j] - x[(i - 1) * n + j] -
                     x[(i + 1) * n + j] - x[i * n + j - 1] - x[i * n + j + 1];
}
