/* What a generated program and harness.c know of each other. Valid C and C++.
 */
#ifndef HARNESS_H
#define HARNESS_H

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_ARRAYS = 4 };
enum element { ELEMENT_double, ELEMENT_float, ELEMENT_int };

/* The arguments of one call. Array k starts offset[k] elements into the buffer
 * numbered buffer[k], so arrays can coincide or overlap. */
struct call {
  int n, m, l, stride, steps, flag, pitch, plane, width, height;
  long length; /* of each buffer, in elements */
  int buffer[MAX_ARRAYS], offset[MAX_ARRAYS];
};

typedef double Entry(const struct call *call, void **arrays);

struct region {
  int index;
  enum element element;
  int array_count, call_count;
  const struct call *calls;
  Entry *enter;
  /* If not null: the same code with touch() for each access. The pages beyond
   * what it touches are then made inaccessible. */
  Entry *trace;
  /* If not null: a global array that serves as that buffer. */
  void *storage[MAX_ARRAYS];
};

/* Defined by the generated program, and ended by a null pointer. */
extern const struct region *const regions[];

/* Prints a scalar exactly. */
void report(const char *name, double value);

/* Reads and writes the start of the first array through a global alias. */
extern void (*hook)(int);

/* Records an access to `span` elements, at the sum of one offset for each
 * dimension. Returns a cell that holds zero. */
void *touch(int array, long span, long outer, long middle, long inner);

#ifdef __cplusplus
}
#endif
#endif
