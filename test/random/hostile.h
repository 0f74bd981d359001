/* What the hostile programs are run by: memory with nothing to spare, and a
 * digest of their results. */
#ifndef HOSTILE_H
#define HOSTILE_H

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 3, PAGE = 4096, MOST_POINTS = 700 };
typedef void hostile_case(int n, int k, int ran, int steps, int who);
struct series {
  int used;
  double v[1];
};

static __thread unsigned long digest;
static __thread jmp_buf way_out;
static void jump(void) { longjmp(way_out, 1); }
static void (*volatile give_up)(void) = jump;

static double sample(long i) { return (double)(i * 7919 % 41) / 8; }
static double *samples(long n) {
  double *p = (double *)malloc(n * sizeof *p);
  for (long i = 0; i < n; i++)
    p[i] = sample(i);
  return p;
}
static struct series *series_of(int n) {
  struct series *s =
      (struct series *)calloc(1, sizeof *s + (n - 1) * sizeof(double));
  s->used = n;
  return s;
}
/* All NaNs count as one. */
static void note_value(double x) {
  unsigned long bits = 1;
  if (x == x)
    memcpy(&bits, &x, sizeof bits);
  digest = (digest ^ bits ^ bits >> 32) * 1099511628211UL + 1;
}
static void note(const double *p, long n) {
  for (long i = 0; i < n; i++)
    note_value(p[i]);
}

/* Each array starts where the one before it ends. */
static __thread double pool[16 * MOST_POINTS];
static __thread size_t pool_used;
static void *carved(size_t bytes) {
  pool_used += (bytes + 7) / 8;
  return pool + pool_used - (bytes + 7) / 8;
}

/* looplift takes a program that maps pages or starts threads to share its
 * memory, so only some do. */
#ifdef SHARES_MEMORY
#include <pthread.h>
#include <sys/mman.h>

static __thread struct {
  void *begin;
  size_t bytes;
} pages[32];
static __thread int page_runs;
/* The page behind the array, or the one below it, faults. */
static void *fenced(size_t bytes, int below) {
  const size_t inner = (bytes + PAGE - 1) / PAGE * PAGE;
  char *p = (char *)mmap(NULL, inner + 2 * PAGE, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pages[page_runs].begin = p, pages[page_runs++].bytes = inner + 2 * PAGE;
  mprotect(p + PAGE, inner, PROT_READ | PROT_WRITE);
  return p + PAGE + (below ? 0 : inner - bytes);
}
static void *unmapped(void) { return fenced(0, 1); }
static void end_pages(void) {
  while (page_runs--)
    munmap(pages[page_runs].begin, pages[page_runs].bytes);
  page_runs = 0;
}
#else
static __thread void *blocks[32];
static __thread int block_count;
static void *fenced(size_t bytes, int below) {
  return blocks[block_count++] = malloc(bytes);
}
static void *unmapped(void) {
  void *volatile p = malloc(64);
  free(p);
  return p;
}
static void end_pages(void) {
  while (block_count)
    free(blocks[--block_count]);
}
#endif

static const double read_only[MOST_POINTS] = {1, 2, 3, 4, 5, 6, 7, 8, 9};

struct task {
  hostile_case *run;
  int n, k, ran, steps, who;
  unsigned long digest;
};
static void *perform(void *argument) {
  struct task *task = (struct task *)argument;
  digest = pool_used = 0;
  if (!setjmp(way_out))
    task->run(task->n, task->k, task->ran, task->steps, task->who);
  end_pages();
  task->digest = digest;
  return NULL;
}
static void alone(hostile_case *run, int n, int k, int ran, int steps) {
  struct task task = {run, n, k, ran, steps, 0, 0};
  perform(&task);
  printf("%lx\n", task.digest);
}

#ifdef SHARES_MEMORY
static double *common_input, *common_output;
static void together(hostile_case *run, int n, int k, int ran, int steps) {
  pthread_t threads[THREADS];
  struct task tasks[THREADS];
  common_input = samples(n + 2 + 3 * (THREADS - 1)),
  common_output = samples(THREADS * n);
  for (int who = 0; who < THREADS; who++) {
    const struct task task = {run, n, k, ran, steps, who, 0};
    tasks[who] = task;
    pthread_create(&threads[who], NULL, perform, &tasks[who]);
  }
  for (int who = 0; who < THREADS; who++)
    pthread_join(threads[who], NULL), printf("%lx\n", tasks[who].digest);
  digest = 0, note(common_output, THREADS * n);
  printf("%lx\n", digest);
  free(common_input), free(common_output);
}
#endif

#endif
