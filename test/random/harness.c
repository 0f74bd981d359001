/* Calls each region of a generated program, and prints a checksum of every
 * buffer after each call.
 *
 * Usage: program [FIRST], which skips the regions whose index is below FIRST.
 */
#define _DEFAULT_SOURCE
#include "harness.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Elements [begin, end) of `base` are accessible. */
struct buffer {
  char *base;
  long begin, end;
  void *mapping;
  size_t mapped_bytes;
};

/* The bounding box of the accesses to one array. */
struct box {
  bool touched;
  long low[3], high[3], span;
};

/* Memory that lasts until the end of a call. */
struct loan {
  struct loan *next;
  void *memory;
};

static struct loan *loans;
static enum element element;
static struct box boxes[MAX_ARRAYS];
static void *watched;

static long element_size(void) {
  return element == ELEMENT_double  ? sizeof(double)
         : element == ELEMENT_float ? sizeof(float)
                                    : sizeof(int);
}

static double load(const void *base, long at) {
  if (element == ELEMENT_double)
    return ((const double *)base)[at];
  if (element == ELEMENT_float)
    return ((const float *)base)[at];
  return ((const int *)base)[at];
}

static void store(void *base, long at, double value) {
  if (element == ELEMENT_double)
    ((double *)base)[at] = value;
  else if (element == ELEMENT_float)
    ((float *)base)[at] = (float)value;
  else
    ((int *)base)[at] = (int)value;
}

static void require(bool condition, const char *what) {
  if (condition)
    return;
  perror(what);
  exit(EXIT_FAILURE);
}

/* Adding zero turns -0 into 0: which of the two a minimum keeps depends on the
 * order. */
void report(const char *name, double value) {
  printf("%s %.17g\n", name, value + 0.0);
}

static void nudge(int step) {
  report("watched", load(watched, 0));
  store(watched, 1, 0.5 * load(watched, 0) + step);
}

void (*hook)(int) = nudge;

void *touch(int array, long span, long outer, long middle, long inner) {
  static void *cell;
  const long offsets[3] = {outer, middle, inner};
  struct box *box = &boxes[array];
  for (int d = 0; d < 3; d++) {
    if (!box->touched || offsets[d] < box->low[d])
      box->low[d] = offsets[d];
    if (!box->touched || offsets[d] > box->high[d])
      box->high[d] = offsets[d];
  }
  box->touched = true;
  box->span = span;
  if (!cell)
    cell = malloc(sizeof(double));
  require(cell, "malloc");
  store(cell, 0, 0);
  return cell;
}

static void *lend(long count, long size) {
  struct loan *loan = malloc(sizeof *loan);
  require(loan, "malloc");
  *loan = (struct loan){.next = loans, .memory = calloc(count, size)};
  require(loan->memory, "calloc");
  loans = loan;
  return loan->memory;
}

static void free_loans(void) {
  while (loans) {
    struct loan *loan = loans;
    loans = loan->next;
    free(loan->memory);
    free(loan);
  }
}

void *zeros(long count) { return lend(count, element_size()); }

const int *index_array(int limit) {
  int *values = lend(INDEX_COUNT, sizeof *values);
  for (int i = 0; i < INDEX_COUNT; i++)
    values[i] = limit - 1 - (i / 2 * 7 + i % 3) % limit;
  return values;
}

static void *rows_from(char *cells, long count, long pitch) {
  void **rows = (void **)lend(count, sizeof *rows);
  for (long i = 0; i < count; i++)
    rows[i] = cells + i * pitch * element_size();
  return (void *)rows;
}

void *row_table(void *cells, const struct shape *shape, int rank) {
  if (rank == 2)
    return rows_from(cells, shape->extent[0], shape->pitch);
  void **planes = (void **)rows_from(cells, shape->extent[0], shape->plane);
  for (long i = 0; i < shape->extent[0]; i++)
    planes[i] = rows_from(planes[i], shape->extent[1], shape->pitch);
  return (void *)planes;
}

static struct buffer plain_buffer(long length, void *storage) {
  char *base = storage ? storage : malloc(length * element_size());
  require(base, "malloc");
  return (struct buffer){.base = base, .end = length};
}

/* Only the pages under the box are accessible. It ends where they do if
 * `flush_with_end`, and otherwise starts where they do. */
static struct buffer guarded_buffer(long length, long offset,
                                    const struct box *box,
                                    bool flush_with_end) {
  const long page = sysconf(_SC_PAGESIZE), per_page = page / element_size();
  const long pages = length / per_page + 2;
  struct buffer buffer = {.mapped_bytes = 2 * pages * page};
  buffer.mapping = mmap(NULL, buffer.mapped_bytes, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(buffer.mapping != MAP_FAILED, "mmap");
  char *middle = (char *)buffer.mapping + pages * page;
  buffer.base = middle;
  if (!box->touched)
    return buffer;

  const long begin = offset + box->low[0] + box->low[1] + box->low[2];
  const long end =
      offset + box->high[0] + box->high[1] + box->high[2] + box->span;
  const long open = (end - begin + per_page - 1) / per_page * per_page;
  buffer.begin = flush_with_end ? end - open : begin;
  buffer.end = buffer.begin + open;
  buffer.base = middle - (flush_with_end ? end : begin) * element_size();
  require(!mprotect(buffer.base + buffer.begin * element_size(),
                    open * element_size(), PROT_READ | PROT_WRITE),
          "mprotect");
  return buffer;
}

/* Of both signs and never zero, so that a missing copy shows. */
static void fill(struct buffer buffer, long seed) {
  const double scale = element == ELEMENT_int ? 2 : 1.0 / 63;
  for (long i = buffer.begin; i < buffer.end; i++)
    store(buffer.base, i,
          scale *
              ((double)(((i - buffer.begin) * 7919 + seed * 104729) % 1009) -
               504.5));
}

/* Depends on every bit of every element, and on its position. */
static unsigned long long checksum(struct buffer buffer) {
  uint64_t sum = 0;
  for (long i = buffer.begin; i < buffer.end; i++) {
    const double value = load(buffer.base, i) + 0.0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    sum = (sum ^ bits) * 0x9e3779b97f4a7c15U;
    sum ^= sum >> 29;
  }
  return sum;
}

void report_cells(const char *name, const void *cells, long count) {
  const struct buffer buffer = {.base = (char *)cells, .end = count};
  printf("%s %016llx\n", name, checksum(buffer));
}

static void run_call(const struct region *region, int number) {
  const struct call *call = &region->calls[number];
  struct buffer buffers[MAX_ARRAYS];
  void *arrays[MAX_ARRAYS] = {NULL};
  printf("@call %d\n", number);
  if (region->trace) {
    memset(boxes, 0, sizeof boxes);
    region->trace(call, arrays);
  }
  for (int k = 0; k < region->array_count; k++) {
    buffers[k] = region->trace ? guarded_buffer(call->length, call->offset[k],
                                                &boxes[k], number % 2 == 0)
                               : plain_buffer(call->length, region->storage[k]);
    fill(buffers[k], number * MAX_ARRAYS + k);
  }
  for (int k = 0; k < region->array_count; k++)
    arrays[k] =
        buffers[call->buffer[k]].base + call->offset[k] * element_size();
  watched = arrays[0];

  fflush(stdout);
  report("result", region->enter(call, arrays));
  free_loans();

  for (int k = 0; k < region->array_count; k++) {
    printf("buffer%d %016llx\n", k, checksum(buffers[k]));
    if (buffers[k].mapping)
      munmap(buffers[k].mapping, buffers[k].mapped_bytes);
    else if (!region->storage[k])
      free(buffers[k].base);
  }
}

/* On both streams, so that the offload runtime's log can be attributed too. */
static void mark(const char *what, int index) {
  printf("@%s %d\n", what, index);
  fflush(stdout);
  fprintf(stderr, "@%s %d\n", what, index);
}

int main(int argc, char **argv) {
  const long first = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  for (const struct region *const *next = regions; *next; next++) {
    const struct region *region = *next;
    if (region->index < first)
      continue;
    element = region->element;
    mark("begin", region->index);
    for (int number = 0; number < region->call_count; number++)
      run_call(region, number);
    mark("end", region->index);
  }
  return 0;
}
