// With line directives, __LINE__ and __FILE__ keep their values in a kernel, in host code, in the
// copy that runs when a guard fails, and after the region.
// RUN: looplift --require-offload --line-directives %s -o %t.c
// RUN: %clang -fopenmp %t.c -o %t && %t | FileCheck %s --match-full-lines
// RUN: sed 's/$/\r/' %s > %t.crlf.c && looplift --line-directives %t.crlf.c -o %t.c
// RUN: %clang -fopenmp %t.c -o %t && %t | FileCheck %s --match-full-lines

#include <stdio.h>

static void fill(int n, int *a, const int *b) {
#pragma looplift offload \
    threads(32)
  for (int t = 0; t < 1; t++) {
    for (int i = 0; i < n; i++)
      a[i] = __LINE__ + 0 * b[i + 1];
    printf("loop %d host %d\n", a[0], __LINE__);
  }
  printf("after %d\n", __LINE__);
}
// CHECK-COUNT-2: loop [[@LINE-5]] host [[@LINE-4]]{{[[:space:]]}}after [[@LINE-2]]

int main(void) {
  int a[65] = {0}, b[65] = {0};
  fill(64, a, b);
  fill(64, a, a);
  printf("%s:%d\n", __FILE__, __LINE__);
  // CHECK-NEXT: {{.*}}lines.c{{(.tmp.crlf.c)?}}:[[@LINE-1]]
}
