#include "../interface/Trial.inc"
__attribute__((unused)) static void *looplift_locate(const void *address) { return looplift_on_device((const char *)address); }
__attribute__((unused)) static void looplift_fill_words(long *to, long count) {
  long i;
  #pragma omp target teams distribute parallel for is_device_ptr(to)
  for (i = 0; i < count; i++) to[i] = i;
}
__attribute__((unused)) static void looplift_copy_words(long *to, const long *from, long count) {
  long i;
  #pragma omp target teams distribute parallel for is_device_ptr(to, from)
  for (i = 0; i < count; i++) to[i] = from[i];
}
static const looplift_device looplift_calls __attribute__((unused)) = {
    looplift_locate, looplift_fill_words, looplift_copy_words};
