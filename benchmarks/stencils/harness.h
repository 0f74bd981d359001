// What the main.c of every benchmark shares: arguments, input data, the clock
// and checksums. A benchmark is run as `PROGRAM SIZE STEPS` and prints
//
//   seconds SOLVER_TIME
//   checksum NAME SIGNED_SUM NORM      (one line for each array)

#ifndef BENCHMARKS_HARNESS_H
#define BENCHMARKS_HARNESS_H

#include "real.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct problem {
  int n;         // points along each axis
  int steps;     // time steps
  size_t points; // points in one grid
};

static inline int parse_positive(const char *text) {
  char *end;
  long value = strtol(text, &end, 10);
  if (*end != '\0' || value < 1 || value > INT_MAX) {
    fprintf(stderr, "'%s' is not a positive integer\n", text);
    exit(2);
  }
  return (int)value;
}

static inline void require_int_subscripts(size_t count) {
  if (count > INT_MAX) {
    fprintf(stderr, "%zu elements overflow the solvers' int subscripts\n",
            count);
    exit(2);
  }
}

static inline struct problem parse_problem(int argc, char **argv, int axes) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s SIZE STEPS\n", argv[0]);
    exit(2);
  }
  struct problem p = {parse_positive(argv[1]), parse_positive(argv[2]), 1};
  for (int axis = 0; axis < axes; axis++) {
    p.points *= p.n;
    require_int_subscripts(p.points);
  }
  return p;
}

// A repeatable value in [0, 1) that looks unrelated to its neighbours.
static inline double noise(size_t index, uint32_t seed) {
  uint32_t x = (uint32_t)index + seed * 0x9e3779b9u;
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return (int)(x >> 8) * 0x1p-24;
}

static inline void *allocate(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory) {
    fprintf(stderr, "cannot allocate %zu bytes\n", bytes);
    exit(1);
  }
  return memory;
}

// Arrays of noise in [0, scale). Noise keeps slow subnormal numbers out of the
// solvers, and makes every point count in the checksum. Filling in parallel
// puts each page near the thread that will use it.
static inline double *new_doubles(size_t count, uint32_t seed, double scale) {
  double *array = allocate(count * sizeof *array);
#pragma omp parallel for
  for (size_t i = 0; i < count; i++)
    array[i] = scale * noise(i, seed);
  return array;
}

static inline real *new_reals(size_t count, uint32_t seed, double scale) {
  real *array = allocate(count * sizeof *array);
#pragma omp parallel for
  for (size_t i = 0; i < count; i++)
    array[i] = (real)(scale * noise(i, seed));
  return array;
}

// The runner knows this name, and leaves its kernel out of the launch count.
static inline void start_offload_runtime(void) {
  int touched[64];
#pragma omp target teams distribute parallel for map(from : touched)
  for (int i = 0; i < 64; i++)
    touched[i] = i;
  (void)touched;
}

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static inline double start_clock(void) {
  start_offload_runtime();
  return now();
}

static inline void stop_clock(double start) {
  printf("seconds %.9f\n", now() - start);
}

// A stencil nearly conserves the plain sum of a grid, so that would hide most
// mistakes. Under random signs, the sum moves by about the norm of the error.
struct checksum {
  double signed_sum, squares;
};

static inline void accumulate(struct checksum *sum, size_t index, double x) {
  sum->signed_sum += copysign(1, noise(index, 0) - 0.5) * x;
  sum->squares += x * x;
}

static inline void print_checksum(const char *name, struct checksum sum) {
  printf("checksum %s %.17g %.17g\n", name, sum.signed_sum, sqrt(sum.squares));
}

// These print the checksum of an array, and free it.
static inline void finish_doubles(const char *name, double *array,
                                  size_t count) {
  struct checksum sum = {0, 0};
  for (size_t i = 0; i < count; i++)
    accumulate(&sum, i, array[i]);
  print_checksum(name, sum);
  free(array);
}

static inline void finish_reals(const char *name, real *array, size_t count) {
  struct checksum sum = {0, 0};
  for (size_t i = 0; i < count; i++)
    accumulate(&sum, i, array[i]);
  print_checksum(name, sum);
  free(array);
}

#endif
