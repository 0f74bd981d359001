/* What a translation holds besides the user's code. */
#include "interface/Directives.inc"
#include "interface/Instrument.inc"
#include <assert.h>
#include <looplift.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  ALLOC = LOOPLIFT_DO_ENTER, TO = ALLOC | LOOPLIFT_TO,
  RELEASE = LOOPLIFT_DO_EXIT, FROM = RELEASE | LOOPLIFT_FROM, ALWAYS_FROM = FROM | LOOPLIFT_ALWAYS,
  SEND = LOOPLIFT_DO_UPDATE | LOOPLIFT_TO, FETCH = LOOPLIFT_DO_UPDATE | LOOPLIFT_FROM
};

#ifdef OWN_DEVICE
static void run(int how, char *bytes, long size);
#else
__attribute__((unused)) static void run(int how, char *bytes, long size) {
  (void)bytes;
  if (how == ALLOC) {
#pragma omp target enter data map(alloc: bytes[0:size])
  } else if (how == TO) {
#pragma omp target enter data map(to: bytes[0:size])
  } else if (how == RELEASE) {
#pragma omp target exit data map(release: bytes[0:size])
  } else if (how == FROM) {
#pragma omp target exit data map(from: bytes[0:size])
  } else if (how == ALWAYS_FROM) {
#pragma omp target exit data map(always, from: bytes[0:size])
  } else if (how == SEND) {
#pragma omp target update to(bytes[0:size])
  } else if (how == FETCH) {
#pragma omp target update from(bytes[0:size])
  } else {
    assert(how == LOOPLIFT_DO_WAIT);
#pragma omp taskwait
  }
}
#endif

#define DATA(how, array, size) looplift_data(#array, __FILE__, __LINE__, run, how, array, size)
#define BEGIN_KERNEL(name, reduces, bytes) looplift_begin_kernel(name, __FILE__, __LINE__, run, reduces, bytes)
