// Host code inside a region borrows just what it touches.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='#pragma'

#include <stdio.h>
double a[64], b[64], grid[64][64];
void (*unknown)(void);

void reads(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += b[i];
    printf("%f %f", a[5], b[5]);
  }
}
// CHECK-LABEL: void reads({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a, b){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target update from(a[5:1]){{$}}
// CHECK-NEXT: printf("%f %f", a[5], b[5]);
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: b){{$}}

void writes(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    grid[0][3] = t;
    for (int i = 0; i < 64; i++) grid[i][3] += 1;
  }
}
// CHECK-LABEL: void writes({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: grid){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: grid[0][3] = t;
// CHECK-NEXT: #pragma omp target update to(grid[0:1][3:1]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: grid){{$}}

void range(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
#pragma looplift serial
    for (int i = 1; i < 8; i++) a[i] += a[i - 1];
  }
}
// CHECK-LABEL: void range({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target update from(a[0:8]){{$}}
// CHECK-NEXT: for (int i = 1; i < 8; i++)
// CHECK-NEXT: #pragma omp target update to(a[1:7]){{$}}
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void in_a_branch(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t % 10 == 0)
      printf("%f", a[0]);
  }
}
// CHECK-LABEL: void in_a_branch({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t % 10 == 0)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target update from(a[0:1]){{$}}
// CHECK-NEXT: printf("%f", a[0]);
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void in_the_test(void) {
#pragma looplift offload
  while (a[0] < 100) {
    for (int i = 0; i < 64; i++) a[i] += 1;
  }
}
// CHECK-LABEL: void in_the_test({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target update from(a[0:1]){{$}}
// CHECK-NEXT: while (a[0] < 100)
// CHECK-NEXT: {
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target update from(a[0:1]){{$}}
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void past_the_section(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 32; i++) a[i] += 1;
    printf("%f", a[t]);
  }
}
// CHECK-LABEL: void past_the_section({{.*}}
// CHECK-NEXT: {
// CHECK: #pragma omp target enter data map(to: a[0:32]){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for map(alloc: a[0:32]){{$}}
// CHECK-NEXT: for (int i = 0; i < 32; i++)
// CHECK-NEXT: looplift_copy(looplift_spans, a, t, 1, (long)sizeof *a, 0);
// CHECK-NEXT: printf("%f", a[t]);
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:32]){{$}}
// CHECK-NEXT: }

void unknown_call(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += b[i];
    unknown();
  }
}
// CHECK-LABEL: void unknown_call({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a, b){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: b){{$}}
// CHECK-NEXT: unknown();
// CHECK-NEXT: #pragma omp target enter data map(to: a, b){{$}}
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a) map(release: b){{$}}

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
