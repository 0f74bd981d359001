/* Added by looplift. Memory of the device's for one launch: for work arrays, or for the value of each iteration in
   case of a NaN. */
#ifdef _OPENMP
__attribute__((weak)) void *looplift_values_allocate(__SIZE_TYPE__, int) __asm__("omp_target_alloc");
__attribute__((weak)) void looplift_values_free(void *, int) __asm__("omp_target_free");
#endif
__attribute__((unused)) static double *looplift_values(long count) {
  static __thread double *values;
  static __thread long room;
  static __thread int device;
  const int wanted = looplift_has_own_memory() ? looplift_gpu() : -1;
  if (values && count <= room && device == wanted) return values;
  room = count > 1 ? count : 1;
#ifdef _OPENMP
  if (values && device >= 0) looplift_values_free(values, device), values = 0;
  __builtin_free(values);
  if (wanted >= 0) values = (double *)looplift_values_allocate((__SIZE_TYPE__)room * sizeof *values, wanted);
  else
#else
  __builtin_free(values);
#endif
    values = (double *)__builtin_malloc((__SIZE_TYPE__)room * sizeof *values);
  if (!values) __builtin_abort();
  device = wanted;
  return values;
}
/* The least of sign * values[first, end), times the sign. Of zeros, it is the first or with `takes_ties` the last. */
__attribute__((unused)) static double looplift_least_of(const double *values, long first, long end, double sign, int takes_ties, double none) {
  double least = sign * none;
  long i, zero = -1;
  LOOPLIFT_BEGIN_KERNEL;
  #pragma omp target teams distribute parallel for is_device_ptr(values) reduction(min: least) reduction(max: zero)
  for (i = first; i < end; i++) {
    const long key = 2 * (takes_ties ? i : end - i) + !!__builtin_signbit(values[i]);
    if (sign * values[i] < least) least = sign * values[i];
    if (values[i] == 0 && key > zero) zero = key;
  }
  LOOPLIFT_END_KERNEL;
  return least == 0 ? (zero % 2 ? -0.0 : 0.0) : sign * least;
}
