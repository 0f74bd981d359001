/* Copies as much of array[first:length] as is mapped, to the host or to the device. */
__attribute__((unused)) static void looplift_copy(const looplift_span *const *spans, const void *array, long first,
                          long length, long size, int to_device) {
  const __UINTPTR_TYPE__ low = (__UINTPTR_TYPE__)array + (__UINTPTR_TYPE__)(first * size);
  const __UINTPTR_TYPE__ high = low + (__UINTPTR_TYPE__)(length * size);
  for (; *spans; spans++) {
    const __UINTPTR_TYPE__ begin = looplift_begin(**spans) > low ? looplift_begin(**spans) : low;
    const __UINTPTR_TYPE__ end = looplift_end(**spans) < high ? looplift_end(**spans) : high;
    if (begin < end) LOOPLIFT_DATA(LOOPLIFT_DO_UPDATE | (to_device ? LOOPLIFT_TO : LOOPLIFT_FROM), begin, end - begin);
  }
}
