// Conjugate gradients for the 5-point Laplacian, with its operations in another
// file.
#ifndef CG_SOLVER_H
#define CG_SOLVER_H

// Starts from x and its residual r, which is zero along the edge. p and q are
// work space.
void solve(int n, int steps, double *x, double *r, double *p, double *q);

double dot(int count, const double *x, const double *y);
// y = a * x + b * y
void combine(int count, double a, const double *x, double b, double *y);
// y = A x, and zero along the edge
void apply(int n, const double *x, double *y);

#endif
