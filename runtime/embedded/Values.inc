/* Added by looplift. Memory of the device's for one launch: for work arrays, for the addresses of rows, or for the
   value of each iteration in case of a NaN. */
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
