/* Added by looplift: the first place in a long row whose vectors are aligned, or else its end. */
#ifndef LOOPLIFT_ALIGNED_ROW
#define LOOPLIFT_ALIGNED_ROW 256
#endif
#define LOOPLIFT_ALIGNED(element, first, end) \
  looplift_aligned((__UINTPTR_TYPE__)&element, sizeof element, first, end)
__attribute__((unused)) static long looplift_aligned(__UINTPTR_TYPE__ address, __SIZE_TYPE__ size, long first, long end) {
  const long lead = (long)(-address % LOOPLIFT_VECTOR_BYTES / size);
  return lead == 0 || end - first < LOOPLIFT_ALIGNED_ROW ? end : looplift_min(first + lead, end);
}
