/* Stands in front of the device's allocator: logs its calls, and gives it room for $ROOM blocks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static int blocks;

void *omp_target_alloc(size_t size, int device) {
  if (getenv("ROOM") && blocks == atoi(getenv("ROOM"))) {
    printf("full ");
    return NULL;
  }
  blocks++;
  printf("+ ");
  return ((void *(*)(size_t, int))dlsym(RTLD_NEXT, "omp_target_alloc"))(size, device);
}

void omp_target_free(void *block, int device) {
  blocks--;
  printf("- ");
  ((void (*)(void *, int))dlsym(RTLD_NEXT, "omp_target_free"))(block, device);
}
