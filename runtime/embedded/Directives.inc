#include "../interface/Directives.inc"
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
#define LOOPLIFT_DATA(how, bytes, size) looplift_run(how, (char *)(bytes), (long)(size))
#define LOOPLIFT_BEGIN_KERNEL (void)0
#define LOOPLIFT_END_KERNEL (void)0
