// The ways of marking a region.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^double /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='#pragma'

#define OFFLOAD _Pragma("looplift offload")
double a[64], b[64];

void pragma_operator(void) {
  _Pragma("looplift offload") for (int i = 0; i < 64; i++) a[i] += 1;
}
// CHECK-LABEL: void pragma_operator({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void from_macro(void) {
  OFFLOAD
  for (int i = 0; i < 64; i++) a[i] += 1;
}
// CHECK-LABEL: void from_macro({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}

void scop(void) {
#pragma scop
  for (int i = 0; i < 64; i++) a[i] += 1;
  for (int i = 0; i < 64; i++) b[i] += a[i];
#pragma endscop
}
// CHECK-LABEL: void scop({{.*}}
// CHECK-NEXT: #pragma omp target enter data map(to: a, b){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a, b){{$}}

void nested(void) {
#pragma looplift offload
  {
    for (int i = 0; i < 64; i++) a[i] += 1;
#pragma looplift offload
    for (int i = 0; i < 64; i++) b[i] += a[i];
  }
}
// CHECK-LABEL: void nested({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target enter data map(to: a, b){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a, b){{$}}
// CHECK-NEXT: }

void branch_without_braces(int c) {
  if (c)
#pragma looplift offload
    for (int i = 0; i < 64; i++) a[i] += 1;
  else
    a[0] = 0;
}
// CHECK-LABEL: void branch_without_braces({{.*}}
// CHECK-NEXT: if (c)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma omp target enter data map(to: a){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++)
// CHECK-NEXT: #pragma omp target exit data map(from: a){{$}}
// CHECK-NEXT: }
// CHECK-NEXT: else
// CHECK-NEXT: a[0] = 0;

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
