#if defined(__clang__) && defined(__AMDGCN__) /* Added by looplift: Clang has no abs() for these GPUs. */
#define LOOPLIFT_ABS(type, name) \
  __attribute__((weak)) type looplift_integer_##name(type) __asm__(#name); \
  type looplift_integer_##name(type x) { return x < 0 ? -x : x; }
#pragma omp declare target
LOOPLIFT_ABS(int, abs) LOOPLIFT_ABS(long, labs) LOOPLIFT_ABS(__INT64_TYPE__, llabs)
#pragma omp end declare target
#endif
