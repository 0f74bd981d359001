#include "solver.h"

double dot(int count, const double *x, const double *y) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += x[i] * y[i];
  return sum;
}

void combine(int count, double a, const double *x, double b, double *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    y[i] = a * x[i] + b * y[i];
}

void apply(int n, const double *x, double *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n * n; i++)
    y[i] = 0;
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      y[i * n + j] = 4 * x[i * n + j] - x[(i - 1) * n + j] -
                     x[(i + 1) * n + j] - x[i * n + j - 1] - x[i * n + j + 1];
}

void solve(int n, int steps, double *x, double *r, double *p, double *q) {
  const int count = n * n;
#pragma omp target data map(tofrom : x[0 : count], r[0 : count])               \
    map(alloc : p[0 : count], q[0 : count])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++)
      p[i] = r[i];
    double rho = dot(count, r, r);
    for (int t = 0; t < steps; t++) {
      apply(n, p, q);
      const double alpha = rho / dot(count, p, q);
      combine(count, alpha, p, 1, x);
      combine(count, -alpha, q, 1, r);
      const double next = dot(count, r, r);
      combine(count, 1, r, next / rho, p);
      rho = next;
    }
  }
}
