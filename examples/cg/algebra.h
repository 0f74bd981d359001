// The operations that conjugate gradients are made of, on n by n grids.
#ifndef CG_ALGEBRA_H
#define CG_ALGEBRA_H

double dot(int count, const double *x, const double *y);
// y += a * x
void axpy(int count, double a, const double *x, double *y);
// y = x + a * y
void xpay(int count, const double *x, double a, double *y);
// y = A x, where A is the 5-point Laplacian inside a fixed edge.
void apply(int n, const double *x, double *y);

#endif
