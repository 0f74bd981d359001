#include "../interface/Trial.inc"
static void *looplift_locate(const void *address) {
  char *pointer = (char *)(__UINTPTR_TYPE__)address, *found = pointer;
  #pragma omp target data use_device_ptr(pointer)
  found = pointer;
  return found ? found : pointer; /* Under unified shared memory nothing is mapped. */
}
static void looplift_fill_words(long *to, long count) {
  long i;
  #pragma omp target teams distribute parallel for is_device_ptr(to)
  for (i = 0; i < count; i++) to[i] = i;
}
static void looplift_copy_words(long *to, const long *from, long count) {
  long i;
  #pragma omp target teams distribute parallel for is_device_ptr(to, from)
  for (i = 0; i < count; i++) to[i] = from[i];
}
static const looplift_device looplift_calls __attribute__((unused)) = {
    looplift_locate, looplift_fill_words, looplift_copy_words};
