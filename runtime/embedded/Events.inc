#include "../interface/Instrument.inc"
#define LOOPLIFT_REPORTS_EVENTS
#undef LOOPLIFT_DATA
#undef LOOPLIFT_BEGIN_KERNEL
#undef LOOPLIFT_END_KERNEL
#define LOOPLIFT_DATA(how, bytes, size) looplift_data(0, 0, 0, looplift_run, how, (char *)(bytes), (long)(size))
#define LOOPLIFT_BEGIN_KERNEL looplift_begin_kernel("looplift::rearrange", 0, 0, looplift_run, 0, 0)
#define LOOPLIFT_END_KERNEL looplift_end_kernel()
__attribute__((unused)) static double looplift_least(double a, double b) { return a < b ? a : b; }
#ifdef __cplusplus
#define LOOPLIFT_ADDRESS(x) __builtin_addressof(x)
#else
#define LOOPLIFT_ADDRESS(x) &(x)
#endif
#define LOOPLIFT_BYTES_OF(s) (const void *)((__UINTPTR_TYPE__)s.array + (__UINTPTR_TYPE__)(s.first * s.size)), s.length * s.size
/* Only the runtime can undo its own mappings, so these files share no keeper with others. */
#define looplift_kept3 looplift_kept3_instrumented
