// Loops that depend on their threads keep their directives, each with its reason.
// options: --from-omp
// flags: -fopenmp
// expect: warning launches>=1 launches<=1
// warns: it depends on thread numbers, through 'omp_get_thread_num'
// warns: it takes a lock, with 'omp critical'
// warns: it takes a lock, with 'omp_set_lock'
// warns: it uses the threadprivate variable 'seen'
// warns: it has its own 'x', and the value from before it is read afterwards
// warns: what it does here depends on the number of its threads
// warns: it calls 'rand'
// keeps: #pragma omp critical
#include "case.h"
#include <omp.h>
static int seen;
#pragma omp threadprivate(seen)
static int who(void) { return omp_get_thread_num(); }
int main(void) {
  double *u = filled(600, 1), most = 0, x = 7;
  int threads = 0;
  omp_lock_t lock;
  omp_set_num_threads(3), omp_init_lock(&lock);
#pragma omp parallel for schedule(static, 1)
  for (int i = 0; i < 600; i++)
    u[i] += who();
#pragma omp parallel for
  for (int i = 0; i < 600; i++) {
#pragma omp critical
    most = u[i] > most ? u[i] : most;
  }
#pragma omp parallel for
  for (int i = 0; i < 600; i++)
    omp_set_lock(&lock), threads += 0, omp_unset_lock(&lock);
#pragma omp parallel for schedule(static, 1)
  for (int i = 0; i < 600; i++)
    u[i] += seen++;
#pragma omp parallel for private(x)
  for (int i = 0; i < 600; i++)
    x = u[i], u[i] = x * x;
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < 600; i++)
      u[i] += 1;
#pragma omp atomic
    threads++;
  }
#pragma omp parallel for
  for (int i = 0; i < 600; i++)
    u[i] += rand() < 0;
#pragma omp parallel for
  for (int i = 0; i < 600; i++)
    u[i] *= 0.5;
  printf("%g %g %d\n", most, x, threads), show("u", u, 600);
}
