// What a kernel gets in place of containers, objects, lambdas and globals.
// RUN: looplift %s -o %t.cpp 2>&1 | count 0
// RUN: grep -v '^ *//' %t.cpp | FileCheck %s
#include <complex>
#include <vector>

// CHECK-LABEL: void vectors(
// CHECK: auto u_data = u.data();
// CHECK: #pragma omp target teams distribute parallel for
// CHECK-NEXT: for (unsigned long i = 0; i < u_size; ++i) {
// CHECK-NEXT: auto &u = u_data;
// CHECK-NEXT: u[i] /= u_size;
void vectors(std::vector<double> &u) {
#pragma looplift offload
  for (std::size_t i = 0; i < u.size(); ++i) {
    u[i] /= u.size();
  }
}

// CHECK-LABEL: void ranges(
// CHECK: for (long x_index = 0; x_index < (long)u_size; ++x_index) {
// CHECK-NEXT: double &x = u_data[x_index];
void ranges(std::vector<double> &u) {
#pragma looplift offload
  for (double &x : u) {
    x = 0;
  }
}

class Grid {
  int cols_;
  double *cells_;

public:
  double &operator()(int r, int c) { return cells_[r * cols_ + c]; }
};
// CHECK-LABEL: void grids(
// CHECK: static_assert(sizeof(g) == 16, "run looplift again for this class");
// CHECK: looplift_member<double *>(g, 8);
// CHECK: #pragma omp target teams distribute parallel for collapse(2)
// CHECK: looplift_stand_in<16> looplift_proxy_g(8, g_cells, 0, g_cols);
// CHECK-NEXT: __typeof__((g)) &g = looplift_proxy_g;
// CHECK-NEXT: g(r, c) = 1;
void grids(int n, Grid &g) {
#pragma looplift offload
  for (int r = 0; r < n; ++r)
    for (int c = 0; c < n; ++c)
      g(r, c) = 1;
}

// CHECK: static const double taps[2] = {1, 2};
// CHECK-NEXT: #pragma omp declare target(taps)
// CHECK-NEXT: double gain;
// CHECK-NEXT: #pragma omp declare target link(gain)
static const double taps[2] = {1, 2};
double gain;
static double tap(int i) { return gain * taps[i % 2]; }
// CHECK-LABEL: void calls(
// CHECK: #pragma omp target enter data map(to: gain)
// CHECK: const auto twice =
// CHECK-NEXT: [LOOPLIFT_CAPTURE](int i) { return a[i] * 2; };
// CHECK: #pragma omp target exit data map(release: gain)
void calls(int n, double *a) {
  const auto twice = [a](int i) { return a[i] * 2; };
#pragma looplift offload
  for (int i = 0; i < n; ++i)
    a[i] = twice(i) + tap(i);
}

// CHECK-LABEL: void scatters(
// CHECK: #pragma omp atomic
// CHECK-NEXT: field[cell[p]] += 1;
void scatters(int n, int cells, const int *cell, double *field) {
#pragma looplift offload extent(field[0:cells])
  for (int p = 0; p < n; ++p)
    field[cell[p]] += 1;
}

// CHECK-LABEL: void sums(
// CHECK: #pragma omp declare reduction(looplift_combine_sum : {{.*}} omp_out += omp_in)
// CHECK: reduction(looplift_combine_sum: sum)
void sums(int n, const std::complex<double> *z, std::complex<double> &result) {
  std::complex<double> sum;
#pragma looplift offload
  for (int i = 0; i < n; ++i)
    sum += z[i];
  result = sum;
}

// One definition serves both instantiations.
// CHECK-LABEL: void shift(
// CHECK-NOT: if constexpr
// CHECK: map(alloc: a[By:{{.*}}n - By])
// CHECK-NOT: if constexpr
template <class T, int By> void shift(int n, T *a) {
#pragma looplift offload
  for (int i = By; i < n; ++i)
    a[i] += By;
}
// CHECK-LABEL: void both(
void both(float *a, double *b) { shift<float, 1>(9, a), shift<double, 2>(9, b); }
