/* A Kokkos tool that prints its calls. Like real ones it has no lock, and wants kernels to end in order. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

typedef struct { char name[64]; } Space;
static uint64_t kernels, running;
static int regions;

void kokkosp_init_library(int order, uint64_t version, uint32_t devices, void *info) {
  printf("init %d %lu\n", order, version);
}
void kokkosp_finalize_library(void) { printf("finalize with %d open\n", regions + (running != 0)); }

static void begin(const char *what, const char *name, uint32_t device, uint64_t *id) {
  assert(!running);
  running = *id = ++kernels;
  printf("%s %s %#x\n", what, name, device);
}
static void end(const char *what, uint64_t id) {
  assert(id == running);
  running = 0;
  printf("end %s\n", what);
}
void kokkosp_begin_parallel_for(const char *name, uint32_t device, uint64_t *id) { begin("for", name, device, id); }
void kokkosp_end_parallel_for(uint64_t id) { end("for", id); }
void kokkosp_begin_parallel_reduce(const char *name, uint32_t device, uint64_t *id) { begin("reduce", name, device, id); }
void kokkosp_end_parallel_reduce(uint64_t id) { end("reduce", id); }
void kokkosp_begin_fence(const char *name, uint32_t device, uint64_t *id) {
  *id = 77;
  printf("fence %s %#x\n", name, device);
}
void kokkosp_end_fence(uint64_t id) { printf("end fence %lu\n", id); }
void kokkosp_begin_deep_copy(Space to, const char *toName, const void *toAddress, Space from, const char *fromName,
                             const void *fromAddress, uint64_t size) {
  printf("copy %s %s %p <- %s %s %p %lu\n", to.name, toName, toAddress, from.name, fromName, fromAddress, size);
}
void kokkosp_end_deep_copy(void) { puts("end copy"); }
void kokkosp_allocate_data(Space space, const char *name, const void *address, uint64_t size) {
  printf("allocate %s %s %p %lu\n", space.name, name, address, size);
}
void kokkosp_deallocate_data(Space space, const char *name, const void *address, uint64_t size) {
  printf("deallocate %s %s %p %lu\n", space.name, name, address, size);
}
void kokkosp_push_profile_region(const char *name) { regions++, printf("push %s\n", name); }
void kokkosp_pop_profile_region(void) { regions--, puts("pop"); }
