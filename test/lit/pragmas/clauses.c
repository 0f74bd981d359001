// What each clause does to the directives.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='#pragma'

#define WIDTH 128
double a[64], b[64], grid[64][64];
int to[64];

void scratch(void) {
#pragma looplift offload scratch(b)
  {
    for (int i = 0; i < 64; i++) b[i] = a[i];
    for (int i = 0; i < 64; i++) a[i] = b[63 - i];
  }
}
// CHECK-LABEL: void scratch({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target enter data map(to: a) map(alloc: b){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: b){{$}}
// CHECK-NEXT: }

void extent(const double *table) {
#pragma looplift offload extent(table[2:10])
  for (int i = 0; i < 64; i++) a[i] = table[to[i]];
}
// CHECK-LABEL: void extent({{.*}}
// CHECK-NEXT: {
// CHECK: if (looplift_apart(looplift_span_table, looplift_span_a)) {
// CHECK-NEXT: looplift_join(looplift_spans, 1, 1);
// CHECK-NEXT: #pragma omp target enter data map(to: table[2:10], to) map(alloc: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for map(alloc: table[2:10]){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: table[2:10], to){{$}}
// CHECK-NEXT: looplift_join(looplift_spans, 0, 1);
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK: "'table' and 'a' overlap");
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: }
// CHECK-NEXT: }

void extent_from_zero(const double *table) {
#pragma looplift offload extent(table[:10])
  for (int i = 0; i < 64; i++) a[i] = table[to[i]];
}
// CHECK-LABEL: void extent_from_zero({{.*}}
// CHECK-NEXT: {
// CHECK: if (looplift_apart(looplift_span_table, looplift_span_a)) {
// CHECK-NEXT: looplift_join(looplift_spans, 1, 1);
// CHECK-NEXT: #pragma omp target enter data map(to: table[0:10], to) map(alloc: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: table[0:10], to){{$}}
// CHECK-NEXT: looplift_join(looplift_spans, 0, 1);
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK: "'table' and 'a' overlap");
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: }
// CHECK-NEXT: }

void pins(int blocks) {
#pragma looplift offload collapse(1), teams(2 * blocks) threads(WIDTH)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) grid[i][j] = 0;
}
// CHECK-LABEL: void pins({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(alloc: grid){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for num_teams(2 * blocks) thread_limit(WIDTH){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: for (int j = 0; j < 64; j++)
// CHECK-NEXT: #pragma omp target exit data map(from: grid){{$}}

void loop_pins_win(void) {
#pragma looplift offload teams(4) threads(32)
#pragma looplift parallel threads(64) collapse(2)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) grid[i][j] = 0;
}
// CHECK-LABEL: void loop_pins_win({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(alloc: grid){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for collapse(2) num_teams(4) thread_limit(64){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: for (int j = 0; j < 64; j++)
// CHECK-NEXT: #pragma omp target exit data map(from: grid){{$}}

void vouched(void) {
#pragma looplift offload
#pragma looplift parallel
  for (int i = 0; i < 64; i++) a[to[i]] = i;
}
// CHECK-LABEL: void vouched({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a, to){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: to){{$}}

void named_private(double x) {
#pragma looplift offload
#pragma looplift parallel private(x)
  for (int i = 0; i < 64; i++) { if (to[i]) x = a[i]; if (to[i]) b[i] = x; }
}
// CHECK-LABEL: void named_private({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a, b, to){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for private(x){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: b) map(release: a, to){{$}}

double named_reduction(double sum) {
#pragma looplift offload
#pragma looplift parallel reduction(+ : sum)
  for (int i = 0; i < 64; i++) { double next = sum + a[i]; sum = next; }
  return sum;
}
// CHECK-LABEL: double named_reduction({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(+: sum){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(release: a){{$}}
// CHECK-NEXT: return sum;

void serial(void) {
#pragma looplift offload
#pragma looplift serial
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) grid[i][j] = 0;
}
// CHECK-LABEL: void serial({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(alloc: grid){{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int j = 0; j < 64; j++)
// CHECK-NEXT: #pragma omp target exit data map(from: grid){{$}}

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
