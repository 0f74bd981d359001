/* OpenMP ends a program whose data does not fit on the device, so these ask first. */
#ifdef _OPENMP
/* LLVM's runtime lacks these in a build without devices. */
__attribute__((weak)) void *looplift_allocate(__SIZE_TYPE__, int) __asm__("omp_target_alloc");
__attribute__((weak)) void looplift_deallocate(void *, int) __asm__("omp_target_free");
__attribute__((weak)) int looplift_is_present(const void *, int) __asm__("omp_target_is_present");
__attribute__((unused)) static int looplift_needs_room(void) {
  if (looplift_has_own_memory()) return 1;
  if (!looplift_has_device()) looplift_warn_of_host();
  return 0;
}
/* What it takes to map a range. One that grows is there twice for a moment. Large blocks take whole pages. */
__attribute__((unused)) static long looplift_to_allocate(__UINTPTR_TYPE__ begin, __UINTPTR_TYPE__ end) {
  const long page = 2L << 20, size = (long)(end - begin);
  int ends;
  if (begin >= end || !looplift_needs_room()) return 0;
  ends = !!looplift_is_present((void *)begin, looplift_gpu()) + !!looplift_is_present((void *)(end - 1), looplift_gpu());
  return (size < page ? size : (size + page - 1) / page * page) * (ends == 2 ? 0 : ends + 1);
}
__attribute__((unused)) static int looplift_has_room(long bytes, const char *file, int line) {
  /* The offload runtime complains of each failure, so none is repeated. */
  static __thread long refused = __LONG_MAX__;
  /* A launch allocates too, as for its reductions. */
  const __SIZE_TYPE__ wanted = (__SIZE_TYPE__)bytes + (1 << 20);
  void *block;
  if (bytes <= 0 || bytes >= refused) return bytes <= 0;
  block = looplift_allocate(wanted, looplift_gpu());
#ifdef LOOPLIFT_HAS_CACHE
  if (!block) looplift_empty_caches(), block = looplift_allocate(wanted, looplift_gpu());
#endif
  if (block) {
    looplift_deallocate(block, looplift_gpu());
    return 1;
  }
  refused = bytes;
  if (looplift_is_first_warning(2))
    looplift_print(2, 0, "%s:%d: warning: the data does not fit on the device (%ld more bytes), so the serial code "
                         "runs on the host\n", file, line, bytes);
  return 0;
}
#else
#define looplift_to_allocate(begin, end) ((void)(begin), (void)(end), 0)
#define looplift_has_room(bytes, file, line) ((void)(bytes), (void)(file), (void)(line), 1)
#endif
__attribute__((unused)) static int looplift_fits(const looplift_span *const *spans, const char *file, int line) {
  long i, j, bytes = 0;
  for (i = 0; spans[i]; i++) {
    const __UINTPTR_TYPE__ begin = looplift_begin(*spans[i]), end = looplift_end(*spans[i]);
    for (j = 0; j < i && (begin < looplift_begin(*spans[j]) || end > looplift_end(*spans[j])); j++) {}
    if (j == i && spans[i]->length > 0) bytes += looplift_to_allocate(begin, end);
  }
  return looplift_has_room(bytes, file, line);
}
