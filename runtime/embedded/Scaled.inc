/* Added by looplift. A product as mantissa * 2^(400 * scale), so that no thread's share of it overflows. */
typedef struct { double mantissa; long scale; } looplift_scaled;
#pragma omp declare target
__attribute__((unused)) static looplift_scaled looplift_scale(double mantissa, long scale) {
  const double step = 2.5822498780869086e120;
  looplift_scaled s;
  int i;
  for (i = 0; i < 3; i++)
    if (__builtin_fabs(mantissa) > step) mantissa /= step, scale++;
    else if (__builtin_fabs(mantissa) < 1 / step) mantissa *= step, scale--;
  s.mantissa = mantissa, s.scale = __builtin_fabs(mantissa) > 0 ? scale : 0;
  return s;
}
__attribute__((unused)) static looplift_scaled looplift_times(looplift_scaled a, looplift_scaled b) {
  return looplift_scale(a.mantissa * b.mantissa, a.scale + b.scale);
}
#pragma omp end declare target
#pragma omp declare reduction(looplift_product : looplift_scaled : omp_out = looplift_times(omp_out, omp_in)) \
    initializer(omp_priv = looplift_scale(1, 0))
__attribute__((unused)) static double looplift_unscale(looplift_scaled s, double factor) {
  const double step = 2.5822498780869086e120;
  long i;
  s = looplift_times(s, looplift_scale(factor, 0));
  for (i = 0; i < 5 && (i < s.scale || i < -s.scale); i++) s.mantissa = s.scale > 0 ? s.mantissa * step : s.mantissa / step;
  return s.mantissa;
}
