// Every way out of a region copies back and unmaps.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='#pragma'

#include <cstdlib>
#include <iostream>
double a[64];

void returns(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t == last) return;
  }
}
// CHECK-LABEL: void returns({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t == last)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: return;
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void breaks_out(int steps, int last) {
  for (int t = 0; t < steps; t++)
#pragma looplift offload
  {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t == last) break;
    if (t == 0) continue;
    for (int i = 0; i < 64; i++) a[i] *= 2;
  }
}
// CHECK-LABEL: void breaks_out({{.*}}
// CHECK-NEXT: for (int t = 0; t < steps; t++)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t == last)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: break;
// CHECK-NEXT: }
// CHECK-NEXT: if (t == 0)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: continue;
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: }

void breaks_inside(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t == last) break;
  }
}
// CHECK-LABEL: void breaks_inside({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t == last) break;
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void jumps(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t == last) goto done;
  }
  done:;
}
// CHECK-LABEL: void jumps({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t == last)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: goto done;
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: done:;

void exits(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t == last) std::exit(1);
  }
}
// CHECK-LABEL: void exits({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t == last)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: std::exit(1);
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void throws(int steps, int last) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    if (t == last) throw t;
  }
}
// CHECK-LABEL: void throws({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: if (t == last)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: throw t;
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void may_throw(int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < 64; i++) a[i] += 1;
    std::cout << t;
  }
}
// CHECK-LABEL: void may_throw({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: try {
// CHECK-NEXT: for (int t = 0; t < steps; t++) {
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: std::cout << t;
// CHECK-NEXT: }
// CHECK-NEXT: } catch (...) {
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: throw;
// CHECK-NEXT: }
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
