/* Added by looplift: what the runtime needs OpenMP's directives for. */
LOOPLIFT_HELPER void looplift_copy_boxes(const looplift_split_copy *boxes, long count, long words, long size) {
  long word;
  LOOPLIFT_BEGIN_KERNEL;
  #pragma omp target teams distribute parallel for is_device_ptr(boxes)
  for (word = 0; word < words; word++) {
    long low = 0, high = count, rest, d;
    const char *from;
    char *to;
    while (high - low > 1)
      if (boxes[(low + high) / 2].first > word) high = (low + high) / 2;
      else low = (low + high) / 2;
    to = boxes[low].to, from = boxes[low].from, rest = word - boxes[low].first;
    for (d = 0; rest > 0; rest /= boxes[low].count[d++])
      to += rest % boxes[low].count[d] * boxes[low].to_stride[d], from += rest % boxes[low].count[d] * boxes[low].from_stride[d];
    if (size == 8) *(long *)(void *)to = *(const long *)(const void *)from;
    else if (size == 4) *(int *)(void *)to = *(const int *)(const void *)from;
    else *to = *from;
  }
  LOOPLIFT_END_KERNEL;
}
/* The CPU device runs a kernel of one thread on the stack of its caller. */
LOOPLIFT_HELPER int looplift_device_is_cpu(void) {
  __UINTPTR_TYPE__ found = 0;
  LOOPLIFT_BEGIN_KERNEL;
  #pragma omp target map(from: found)
  {
    char local = 0;
    found = (__UINTPTR_TYPE__)&local;
  }
  LOOPLIFT_END_KERNEL;
  return (__UINTPTR_TYPE__)&found - found < 1 << 20;
}
#ifdef LOOPLIFT_MPI_QUERY
__attribute__((weak)) int looplift_split_query(void) __asm__(LOOPLIFT_MPI_QUERY);
#else
#define looplift_split_query ((int (*)(void))0)
#endif
__attribute__((unused)) static const looplift_split_device looplift_split_helpers = {
    looplift_copy_boxes, looplift_device_is_cpu, looplift_end_chain, looplift_split_query, LOOPLIFT_GPU_AWARE_MPI};
#undef looplift_split_query
