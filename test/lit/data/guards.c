// Run-time tests choose between the kernel and the user's own loop.
// RUN: looplift --require-offload %s | sed -n '\|^//|d; /^void /,$p' > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='#pragma'

void empty_range(int n, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] += 1;
}
// CHECK-LABEL: void empty_range({{.*}}
// CHECK-NEXT: if (n > 0) {
// CHECK-NEXT: #pragma omp target enter data map(to: a[0:n]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] += 1;
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:n]){{$}}
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] += 1;
// CHECK-NEXT: }

void elementwise(int n, double *a, const double *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = b[i];
}
// CHECK-LABEL: void elementwise({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: const looplift_span looplift_span_a = {a, 0, n, (long)sizeof *a, 1};
// CHECK-NEXT: const looplift_span looplift_span_b = {b, 0, n, (long)sizeof *b, 0};
// CHECK-NEXT: const looplift_span *const looplift_spans[] = {&looplift_span_a, &looplift_span_b, 0};
// CHECK-NEXT: if (n > 0 && (b == a || looplift_apart(looplift_span_b, looplift_span_a))) {
// CHECK-NEXT: looplift_join(looplift_spans, 1, 1);
// CHECK-NEXT: #pragma omp target enter data map(to: b[0:n]) map(alloc: a[0:n]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] = b[i];
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:n]) map(release: b[0:n]){{$}}
// CHECK-NEXT: looplift_join(looplift_spans, 0, 1);
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: if (n > 0) {
// CHECK: "'b' and 'a' overlap");
// CHECK-NEXT: }
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] = b[i];
// CHECK-NEXT: }
// CHECK-NEXT: }

void shifted(int n, double *a, const double *b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = b[i + 1];
}
// CHECK-LABEL: void shifted({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: const looplift_span looplift_span_a = {a, 0, n, (long)sizeof *a, 1};
// CHECK-NEXT: const looplift_span looplift_span_b = {b, 1, n, (long)sizeof *b, 0};
// CHECK-NEXT: if (n > 0 && looplift_apart(looplift_span_b, looplift_span_a)) {
// CHECK-NEXT: #pragma omp target enter data map(to: b[1:n]) map(alloc: a[0:n]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for map(alloc: b[1:n]){{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] = b[i + 1];
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:n]) map(release: b[1:n]){{$}}
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: if (n > 0) {
// CHECK: "'b' and 'a' overlap");
// CHECK-NEXT: }
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] = b[i + 1];
// CHECK-NEXT: }
// CHECK-NEXT: }

void restricted(int n, double *restrict a, const double *restrict b) {
#pragma looplift offload
  for (int i = 0; i < n; i++) a[i] = b[i + 1];
}
// CHECK-LABEL: void restricted({{.*}}
// CHECK-NEXT: {
// CHECK-NEXT: const looplift_span looplift_span_a = {a, 0, n, (long)sizeof *a, 1};
// CHECK-NEXT: const looplift_span looplift_span_b = {b, 1, n, (long)sizeof *b, 0};
// CHECK-NEXT: const looplift_span *const looplift_spans[] = {&looplift_span_a, &looplift_span_b, 0};
// CHECK-NEXT: if (n > 0) {
// CHECK-NEXT: looplift_join(looplift_spans, 1, 1);
// CHECK-NEXT: #pragma omp target enter data map(to: b[1:n]) map(alloc: a[0:n]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for map(alloc: b[1:n]){{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] = b[i + 1];
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:n]) map(release: b[1:n]){{$}}
// CHECK-NEXT: looplift_join(looplift_spans, 0, 1);
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: for (int i = 0; i < n; i++) a[i] = b[i + 1];
// CHECK-NEXT: }
// CHECK-NEXT: }

void pitched(int n, int cols, int pitch, double *a) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    for (int j = 0; j < cols; j++) a[i * pitch + j] += 1;
}
// CHECK-LABEL: void pitched({{.*}}
// CHECK-NEXT: if (cols > 0 && n > 0 && pitch > 0 && pitch >= cols) {
// CHECK-NEXT: #pragma omp target enter data map(to: a[0:(long)n * pitch + cols - pitch]){{$}}
// CHECK-NEXT: #pragma omp target teams distribute parallel for collapse(2){{$}}
// CHECK-NEXT: for (int i = 0; i < n; i++)
// CHECK-NEXT: for (int j = 0; j < cols; j++) a[i * pitch + j] += 1;
// CHECK-NEXT: #pragma omp target exit data map(from: a[0:(long)n * pitch + cols - pitch]){{$}}
// CHECK-NEXT: } else { /* The original code, on the host. */
// CHECK-NEXT: if (cols > 0 && n > 0) {
// CHECK-NEXT: if (!(pitch > 0)) looplift_warn_of_guard("guards.c", {{[0-9]+}}, "pitch > 0 does not hold");
// CHECK-NEXT: else if (!(pitch >= cols)) looplift_warn_of_guard({{.*}}
// CHECK: }
// CHECK-NEXT: for (int i = 0; i < n; i++)
// CHECK-NEXT: for (int j = 0; j < cols; j++) a[i * pitch + j] += 1;
// CHECK-NEXT: }

void optional(double *restrict a, const double *restrict weights) {
#pragma looplift offload
  for (int i = 0; i < 64; i++) if (a[i] > 0) a[i] *= weights[i];
}
// Nothing says that `weights` exists, or that `a` can be written.
// CHECK-LABEL: void optional({{.*}}
// CHECK:      looplift_settle(&looplift_span_weights, &looplift_known_weights);
// CHECK-NEXT: if (looplift_may_guess(looplift_span_weights, looplift_known_weights, looplift_others, 0)) {
// CHECK-NEXT: looplift_join(looplift_spans, 1, 0);
// CHECK-NEXT: #pragma omp target enter data map(alloc: a[0:64]){{$}}
// CHECK-NEXT: #pragma omp target enter data if(looplift_span_weights.length > 0)
// CHECK-NEXT:   map(alloc: weights[0:looplift_span_weights.length]){{$}}
// CHECK-NEXT: looplift_copy_in(looplift_span_a, looplift_span_a, LOOPLIFT_COMPARE
// CHECK-NEXT: looplift_copy_in(looplift_span_weights, looplift_known_weights,
// CHECK-NEXT: #pragma omp target teams distribute parallel for{{$}}
// CHECK-NEXT: for (int i = 0; i < 64; i++) if (a[i] > 0) a[i] *= weights[i];
// CHECK-NEXT: looplift_copy_out(looplift_span_a);
// CHECK-NEXT: looplift_end_twins(looplift_spans);
// CHECK-NEXT: #pragma omp target exit data map(release: a[0:64]){{$}}
// CHECK-NEXT: #pragma omp target exit data if(looplift_span_weights.length > 0)
// CHECK:      } else { /* The original code, on the host. */

// A whole serial program shares its memory with nobody, so its mappings are plain.
int main(void) { return 0; }
