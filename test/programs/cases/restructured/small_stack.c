// A matrix product runs on a thread with 512 KiB of stack.
// expect: launches>=1
// options: --target=cpu
// flags: -pthread
#include "case.h"
#include <pthread.h>
enum { N = 40 };
static double a[N][N], b[N][N], c[N][N];
static void *work(void *unused) {
#pragma looplift offload
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      double s = 0;
      for (int k = 0; k < N; k++) s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
  return unused;
}
int main(void) {
  fill(a[0], N * N, 1), fill(b[0], N * N, 2);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 * 1024);
  pthread_create(&thread, &attributes, work, 0);
  pthread_join(thread, 0);
  show("c", c[0], N * N);
}
