/* Added by looplift. The panels of a product are too large for a thread's stack. */
#ifdef _OPENMP
#pragma omp declare target
extern void *looplift_thread_allocate(__SIZE_TYPE__, __UINTPTR_TYPE__) __asm__("omp_alloc");
extern void looplift_thread_free(void *, __UINTPTR_TYPE__) __asm__("omp_free");
#pragma omp end declare target
#define looplift_take(size) (char *)looplift_thread_allocate(size + 64, 1)
#define looplift_give(block) looplift_thread_free(block, 1)
#else
#define looplift_take(size) (char *)__builtin_malloc(size + 64)
#define looplift_give(block) __builtin_free(block)
#endif
#define LOOPLIFT_AT_LINE(block) __builtin_assume_aligned(block ? block + -(__UINTPTR_TYPE__)block % 64 : (__builtin_trap(), block), 64)
