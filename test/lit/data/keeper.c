// What is written around calls and kernels when a keeper holds the data.
// RUN: looplift --require-offload %s -o %t.c && sed -n '\|^//|d; /^void unknown/,$p' %t.c | FileCheck %s
// RUN: %clang -fopenmp -std=c99 -Wall -Wextra -Wpedantic -Wshadow -Werror -c %t.c -o %t.o
// RUN: %if gcc %{ gcc -fopenmp -O2 -std=c99 -Wall -Wextra -Wpedantic -Werror -c %t.c -o %t.o %}

#include <stdlib.h>
void unknown(void);

static double sum(int n, const double *a) {
  double s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
// CHECK-LABEL: static double sum(
// CHECK:      const looplift_need looplift_needs[] = {{[{][{]}}&looplift_span_a, &looplift_span_a, LOOPLIFT_FLOATS |
// CHECK-NEXT:   LOOPLIFT_TWIN | 8 * LOOPLIFT_GRAIN}, {0, 0, 0}};
// CHECK-NEXT: if (n > 0 && looplift_keep(looplift_needs)) {
// CHECK-NEXT: #pragma omp target enter data map(to: a[0:n]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(+: s){{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++) s += a[i];
// CHECK-NEXT: #pragma omp target exit data map(release: a[0:n]){{$}}
// CHECK-NEXT: looplift_launched();
// CHECK-NEXT: } else {

void run(int n, double *u, double *history, double *old) {
#pragma looplift offload
  for (int t = 0; t < 100; t++) {
    u[t] = 1;
    history[t] = sum(n, u);
    if (t == 50) unknown();
    if (t == 60) free(old);
  }
}
// CHECK-LABEL: void run({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: LOOPLIFT_REGION(0);
// CHECK-NEXT: for (int t = 0; t < 100; t++) {
// CHECK-NEXT: LOOPLIFT_BORROW(u[t], LOOPLIFT_OVERWRITE);
// CHECK-NEXT: u[t] = 1;
// CHECK-NEXT: {
// CHECK-NEXT: LOOPLIFT_SCOPE(
// CHECK-NEXT: LOOPLIFT_BORROW(history[t], LOOPLIFT_WRITE | LOOPLIFT_SHARED);
// CHECK-NEXT: history[t] = sum(n, u);
// CHECK:      looplift_pause(LOOPLIFT_CONFINED);
// CHECK-NEXT: unknown();
// CHECK:      looplift_before_free(old, LOOPLIFT_FORGET);
// CHECK-NEXT: free(old);
