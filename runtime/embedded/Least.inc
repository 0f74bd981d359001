/* Added by looplift. The least of sign * values[first, end), times the sign. Of zeros, it is the first or with
   `takes_ties` the last. */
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
