#include "../interface/Instrument.inc"
__attribute__((unused)) static void looplift_run(int how, char *bytes, long size) {
  const int does = how & LOOPLIFT_DO, copies = how & (LOOPLIFT_TO | LOOPLIFT_FROM);
  (void)bytes, (void)size;
  if (does == LOOPLIFT_DO_WAIT) {
    #pragma omp taskwait
  } else if (does == LOOPLIFT_DO_ENTER && copies) {
    #pragma omp target enter data map(to: bytes[0:size])
  } else if (does == LOOPLIFT_DO_ENTER) {
    #pragma omp target enter data map(alloc: bytes[0:size])
  } else if (does == LOOPLIFT_DO_EXIT && (how & LOOPLIFT_ALWAYS)) {
    #pragma omp target exit data map(always, from: bytes[0:size])
  } else if (does == LOOPLIFT_DO_EXIT && copies) {
    #pragma omp target exit data map(from: bytes[0:size])
  } else if (does == LOOPLIFT_DO_EXIT) {
    #pragma omp target exit data map(release: bytes[0:size])
  } else if (how & LOOPLIFT_TO) {
    #pragma omp target update to(bytes[0:size])
  } else {
    #pragma omp target update from(bytes[0:size])
  }
}
__attribute__((unused)) static double looplift_least(double a, double b) { return a < b ? a : b; }
#ifdef __cplusplus
#define LOOPLIFT_ADDRESS(x) __builtin_addressof(x)
#else
#define LOOPLIFT_ADDRESS(x) &(x)
#endif
#define LOOPLIFT_BYTES_OF(s) (const void *)((__UINTPTR_TYPE__)s.array + (__UINTPTR_TYPE__)(s.first * s.size)), s.length * s.size
/* Only the runtime can undo its own mappings, so these files share no keeper with others. */
#define looplift_kept2 looplift_kept2_instrumented
