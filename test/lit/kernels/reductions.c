// Reduction clauses, and the start values that they must not lose.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='omp target teams'

#include <math.h>
double a[64], b[64], grid[64][64];
int v[64];

double arithmetic(double sum, double product) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) { sum -= a[i]; product = a[i] * product; }
  return sum + product;
}
// CHECK-LABEL: double arithmetic({{.*}}
// CHECK: #pragma omp target teams distribute parallel for private(product) reduction(+: sum) \
// CHECK-NEXT: reduction(looplift_product: looplift_product2){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK: return sum + product;

int extremes(int low, int high) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) { if (v[i] < low) low = v[i]; high = v[i] > high ? v[i] : high; }
  return high - low;
}
// CHECK-LABEL: int extremes({{.*}}
// CHECK: #pragma omp target teams distribute parallel for reduction(min: low) reduction(max: high){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK: return high - low;

int logical(_Bool all, _Bool any) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) { all = all && v[i]; any = any || v[i]; }
  return all + any;
}
// CHECK-LABEL: int logical({{.*}}
// CHECK: #pragma omp target teams distribute parallel for reduction(&&: all) reduction(||: any){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK: return all + any;

int bitwise(int x, int y, int z) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) { x &= v[i]; y |= v[i]; z ^= v[i]; }
  return x + y + z;
}
// CHECK-LABEL: int bitwise({{.*}}
// CHECK: #pragma omp target teams distribute parallel for reduction(&: x) reduction(|: y) reduction(^: z){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK: return x + y + z;

double may_be_infinite(double low) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) low = fmin(low, a[i]);
  return low;
}
// CHECK-LABEL: double may_be_infinite({{.*}}
// CHECK: {
// CHECK-NEXT: const __typeof__(low) looplift_start1 = low;
// CHECK-NEXT: low = __DBL_MAX__;
// CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(min: low){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (low == __DBL_MAX__ || looplift_start1 < low) low = looplift_start1;
// CHECK-NEXT: }
// CHECK: return low;

int flag(int found) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) if (v[i] < 0) found = 1;
  return found;
}
// CHECK-LABEL: int flag({{.*}}
// CHECK: {
// CHECK-NEXT: const int looplift_start1 = found;
// CHECK-NEXT: found = 0;
// CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(||: found){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (found == 0) found = looplift_start1;
// CHECK-NEXT: }
// CHECK: return found;

void element(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) b[3] += a[i];
}
// CHECK-LABEL: void element({{.*}}
// CHECK: #pragma omp target teams distribute parallel for reduction(+: b[3:1]) map(alloc: b[3:1]){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)

void one_thread(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    double norm = 0;
    for (int i = 0; i < 64; i++) norm += a[i] * a[i];
    for (int i = 0; i < 64; i++)
      for (int j = 0; j < 64; j++) a[i] += grid[i][j] / norm;
  }
}
// CHECK-LABEL: void one_thread({{.*}}
// CHECK: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: double norm = 0;
// CHECK-NEXT: #pragma omp target map(tofrom: norm){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: for (int j = 0; j < 64; j++)
// CHECK-NEXT: }

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
