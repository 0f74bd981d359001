// Threads work on rows that overlap, so their function gets no region.
// options: --auto
// flags: -pthread -DLOOPLIFT_LAUNCH_COST=0
// expect: warning
// warns: several threads may call its function at once
#include "case.h"
#include <pthread.h>
static double in[200][100], out[2][100][100];
static void *work(void *argument) {
  const long half = (long)argument;
  for (int t = 0; t < 50; t++)
    for (int i = 0; i < 100; i++)
      for (int j = 0; j < 100; j++)
        out[half][i][j] += in[50 * half + i][j];
  return NULL;
}
int main(void) {
  pthread_t threads[2];
  fill(in[0], 200 * 100, 1);
  for (long k = 0; k < 2; k++)
    pthread_create(&threads[k], NULL, work, (void *)k);
  for (long k = 0; k < 2; k++)
    pthread_join(threads[k], NULL);
  show("out", out[0][0], 2 * 100 * 100);
}
