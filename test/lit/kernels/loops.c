// Which loops a kernel covers, and what becomes of their variables.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='omp target teams'

double a[64], b[64], grid[64][64], cube[64][64][64];

void deepest_collapse(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++)
      for (int k = 0; k < 64; k++) cube[i][j][k] = 0;
}
// CHECK-LABEL: void deepest_collapse({{.*}}
// CHECK: #pragma omp target teams distribute parallel for collapse(3){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: for (int j = 0; j < 64; j++)
// CHECK-NEXT: for (int k = 0; k < 64; k++)

void triangle(void) {
#pragma looplift offload
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < i; j++) grid[i][j] = 0;
}
// CHECK-LABEL: void triangle({{.*}}
// CHECK: #pragma omp target teams distribute parallel for map(alloc: grid[1:63][0:64]){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: for (int j = 0; j < i; j++)

void sequential_outside(void) {
#pragma looplift offload
  for (int i = 1; i < 64; i++)
    for (int j = 0; j < 64; j++) grid[i][j] = grid[i - 1][j];
}
// CHECK-LABEL: void sequential_outside({{.*}}
// CHECK: for (int i = 1; i < 64; i++)
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int j = 0; j < 64; j++)

void downward(void) {
#pragma looplift offload
  for (int i = 63; i >= 0; i -= 3) a[i] = 0;
}
// CHECK-LABEL: void downward({{.*}}
// CHECK: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 63; i >= 0; i -= 3)

void solved_test(void) {
#pragma looplift offload
  for (int i = 0; i + 1 < 64; i++) a[i] = 0;
}
// CHECK-LABEL: void solved_test({{.*}}
// CHECK: #pragma omp target teams distribute parallel for map(alloc: a[0:63]){{$}}
// CHECK-NEXT: for (int i = 0; i < 63; i++)

void foreign_hint(void) {
#pragma looplift offload
#pragma GCC ivdep
  for (int i = 0; i < 64; i++) a[i] = 0;
}
// CHECK-LABEL: void foreign_hint({{.*}}
// CHECK: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)

void privates(void) {
  double x, pair[2];
#pragma looplift offload
  for (int i = 0; i < 64; i++) { x = a[i]; pair[0] = x; pair[1] = -x; b[i] = pair[0] * pair[1]; }
}
// CHECK-LABEL: void privates({{.*}}
// CHECK-NEXT: double x, pair[2];
// CHECK: #pragma omp target teams distribute parallel for private(x, pair){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)

double last_value(void) {
  double x;
#pragma looplift offload
  for (int i = 0; i < 64; i++) { x = a[i]; b[i] = x; }
  return x;
}
// CHECK-LABEL: double last_value({{.*}}
// CHECK-NEXT: double x;
// CHECK: #pragma omp target teams distribute parallel for private(x) map(from: looplift_last_x){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK: return x;

int fixed_counter(void) {
  int i;
#pragma looplift offload
  for (i = 0; i < 64; i += 5) a[i] = 0;
  return i;
}
// CHECK-LABEL: int fixed_counter({{.*}}
// CHECK-NEXT: int i;
// CHECK: #pragma omp target teams distribute parallel for map(alloc: a[0:61]){{$}}
// CHECK-NEXT: for (i = 0; i < 64; i += 5)
// CHECK-NEXT: i = 65;
// CHECK: return i;

int counters(int n, int m) {
  int i, j = -1;
#pragma looplift offload
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) grid[i][j] = 0;
  return i + j;
}
// CHECK-LABEL: int counters({{.*}}
// CHECK-NEXT: int i, j = -1;
// CHECK-NEXT: if (m > 0 && n > 0 && m <= 64) {
// CHECK: #pragma omp target teams distribute parallel for collapse(2) map(alloc: grid[0:n][0:64]){{$}}
// CHECK-NEXT: for (i = 0; i < n; i++)
// CHECK-NEXT: for (j = 0; j < m; j++)
// CHECK-NEXT: i = (0 > n ? 0 : n);
// CHECK-NEXT: if (n > 0) j = (0 > m ? 0 : m);
// CHECK: } else { /* The original code, on the host. */
// CHECK: for (i = 0; i < n; i++)
// CHECK-NEXT: for (j = 0; j < m; j++)
// CHECK-NEXT: }
// CHECK-NEXT: return i + j;

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
