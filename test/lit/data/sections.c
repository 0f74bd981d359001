// Which part of each array moves, and in which direction.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='#pragma'

double a[64], b[64], grid[64][32];
double *global;

void directions(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) b[i] = a[i];
}
// CHECK-LABEL: void directions({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a) map(alloc: b){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: b) map(release: a){{$}}

void updated(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) a[i] *= 2;
}
// CHECK-LABEL: void updated({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void halo(void) {
#pragma looplift offload
  for (int i = 10; i < 50; i++) b[i] = a[i - 2] + a[i + 3];
}
// CHECK-LABEL: void halo({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a[8:45]) map(alloc: b[10:40]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for map(alloc: a[8:45], b[10:40]){{$}}
// CHECK-NEXT: for (int i = 10; i < 50; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: b[10:40]) map(release: a[8:45]){{$}}

void gaps(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i += 2) a[i] = 0;
}
// CHECK-LABEL: void gaps({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a[0:63]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for map(alloc: a[0:63]){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i += 2)
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:63]){{$}}

void written_under_a_test(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) if (a[i] > 0) b[i] = 0;
}
// CHECK-LABEL: void written_under_a_test({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a, b){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: b) map(release: a){{$}}

void rows(void) {
#pragma looplift offload
  for (int i = 4; i < 8; i++)
    for (int j = 1; j < 31; j++) grid[i][j] = 0;
}
// CHECK-LABEL: void rows({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: grid[4:4][0:32]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for collapse(2) map(alloc: grid[4:4][0:32]){{$}}
// CHECK-NEXT: for (int i = 4; i < 8; i++)
// CHECK-NEXT: for (int j = 1; j < 31; j++)
// CHECK-NEXT: #pragma omp target exit data map(from: grid[4:4][0:32]){{$}}

void variable_length(int n, int m, double c[n][m]) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) c[i][j] += 1;
}
// CHECK-LABEL: void variable_length({{.*}}
// CHECK-NEXT: if (m > 0 && n > 0) {
// CHECK-NEXT: #pragma omp target enter data map(to: c[0:n][0:m]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for collapse(2){{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++)
// CHECK-NEXT: for (int j = 0; j < m; j++)
// CHECK-NEXT: #pragma omp target exit data map(from: c[0:n][0:m]){{$}}
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: for (int i = 0; i < n; i++)
// CHECK-NEXT: for (int j = 0; j < m; j++)
// CHECK-NEXT: }

void global_pointer(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) global[i] += 1;
}
// CHECK-LABEL: void global_pointer({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: __typeof__(&*global) const looplift_first_global __attribute__((unused)) = global;
// CHECK-NEXT: #pragma omp target enter data map(to: looplift_first_global[0:64]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: looplift_first_global[0:64]){{$}}
// CHECK-NEXT: }

void swapped(int steps, double *restrict u, double *restrict v) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) v[i] = u[63 - i];
    double *old = u; u = v; v = old;
  }
}
// CHECK-LABEL: void swapped({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: __typeof__(&*u) const looplift_first_u __attribute__((unused)) = u;
// CHECK-NEXT: __typeof__(&*v) const looplift_first_v __attribute__((unused)) = v;
// CHECK: if (steps > 0) {
// CHECK-NEXT: looplift_join(looplift_spans, 1, 1);
// CHECK-NEXT: #pragma omp target enter data map(to: looplift_first_u[0:64], looplift_first_v[0:64]){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: double *old = u; u = v; v = old;
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: looplift_first_u[0:64], looplift_first_v[0:64]){{$}}
// CHECK-NEXT: looplift_join(looplift_spans, 0, 1);
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: double *old = u; u = v; v = old;
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
