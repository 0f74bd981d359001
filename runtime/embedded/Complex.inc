/* Added by looplift. The maths libraries of GPUs lack C's complex functions, and Clang supplies none. */
#ifdef LOOPLIFT_REAL
#pragma omp declare target
__extension__ typedef double _Complex looplift_complex;
__extension__ typedef float _Complex looplift_complexf;
static looplift_complex looplift_join_parts(double x, double y) { return __builtin_complex(x, y); }
/* A zero stays one, whatever it is multiplied by. */
static double looplift_times(double a, double b) {
  return a == 0 || b == 0 ? __builtin_copysign(0, a) * __builtin_copysign(0, b) : a * b;
}
static double looplift_abs(double x, double y) { return LOOPLIFT_REAL(hypot)(x, y); }
static double looplift_arg(double x, double y) { return LOOPLIFT_REAL(atan2)(y, x); }
static looplift_complex looplift_exp(double x, double y) {
  /* exp(x) may overflow where its products do not. */
  const double first = LOOPLIFT_REAL(exp)(x > 700 ? x / 2 : x), second = x > 700 ? first : 1;
  if (__builtin_isinf(x) && !__builtin_isfinite(y)) return looplift_join_parts(first, x > 0 ? y - y : 0);
  return looplift_join_parts(first * LOOPLIFT_REAL(cos)(y) * second,
                             y == 0 ? y : first * LOOPLIFT_REAL(sin)(y) * second);
}
static looplift_complex looplift_log(double x, double y) {
  const double a = __builtin_fmax(__builtin_fabs(x), __builtin_fabs(y));
  const double b = a == __builtin_fabs(x) ? y : x;
  const double scale = a > 1e300 ? 0.25 : a < 1e-300 ? 1e30 : 1;
  /* Near the unit circle the modulus has lost the digits that matter, so the squares keep their errors. */
  const double aa = a * a, bb = b * b, errors = __builtin_fma(a, a, -aa) + __builtin_fma(b, b, -bb);
  return looplift_join_parts(a > 0.5 && a < 2 ? LOOPLIFT_REAL(log1p)(aa - 1 + bb + errors) / 2
                                              : LOOPLIFT_REAL(log)(looplift_abs(x * scale, y * scale)) -
                                                    LOOPLIFT_REAL(log)(scale),
                             looplift_arg(x, y));
}
static looplift_complex looplift_sqrt(double x, double y) {
  const double a = __builtin_fmax(__builtin_fabs(x), __builtin_fabs(y));
  const double root = a > 1e300 ? 0.5 : a < 1e-300 ? 1073741824.0 : 1, scale = root * root;
  const double large = __builtin_sqrt((__builtin_fabs(x * scale) + looplift_abs(x * scale, y * scale)) / 2) / root;
  const double small = large == 0 ? 0 : __builtin_fabs(y) / (2 * large);
  if (__builtin_isinf(y)) return looplift_join_parts(__builtin_inf(), y);
  return x < 0 ? looplift_join_parts(small, __builtin_copysign(large, y))
               : looplift_join_parts(large, __builtin_copysign(small, y));
}
static looplift_complex looplift_sin(double x, double y) {
  if (__builtin_isinf(y) && !__builtin_isfinite(x)) return looplift_join_parts(x - x, __builtin_inf());
  return looplift_join_parts(looplift_times(LOOPLIFT_REAL(sin)(x), LOOPLIFT_REAL(cosh)(y)),
                             looplift_times(LOOPLIFT_REAL(cos)(x), LOOPLIFT_REAL(sinh)(y)));
}
static looplift_complex looplift_cos(double x, double y) {
  if (__builtin_isinf(y) && !__builtin_isfinite(x)) return looplift_join_parts(__builtin_inf(), x - x);
  return looplift_join_parts(looplift_times(LOOPLIFT_REAL(cos)(x), LOOPLIFT_REAL(cosh)(y)),
                             -looplift_times(LOOPLIFT_REAL(sin)(x), LOOPLIFT_REAL(sinh)(y)));
}
static looplift_complex looplift_pow(looplift_complex z, looplift_complex w) {
  const looplift_complex power = w * looplift_log(__real__ z, __imag__ z);
  return looplift_exp(__real__ power, __imag__ power);
}
#define LOOPLIFT_DEFINE(result, name, parameters, value) \
  __attribute__((weak)) result looplift_##name parameters __asm__(#name); \
  result looplift_##name parameters { return (result)value; }
#define LOOPLIFT_DEFINE_BOTH(result, narrow, name, function) \
  LOOPLIFT_DEFINE(result, name, (looplift_complex z), function(__real__ z, __imag__ z)) \
  LOOPLIFT_DEFINE(narrow, name##f, (looplift_complexf z), function((double)__real__ z, (double)__imag__ z))
LOOPLIFT_DEFINE_BOTH(double, float, cabs, looplift_abs)
LOOPLIFT_DEFINE_BOTH(double, float, carg, looplift_arg)
LOOPLIFT_DEFINE_BOTH(looplift_complex, looplift_complexf, cexp, looplift_exp)
LOOPLIFT_DEFINE_BOTH(looplift_complex, looplift_complexf, clog, looplift_log)
LOOPLIFT_DEFINE_BOTH(looplift_complex, looplift_complexf, csqrt, looplift_sqrt)
LOOPLIFT_DEFINE_BOTH(looplift_complex, looplift_complexf, csin, looplift_sin)
LOOPLIFT_DEFINE_BOTH(looplift_complex, looplift_complexf, ccos, looplift_cos)
LOOPLIFT_DEFINE(looplift_complex, cpow, (looplift_complex z, looplift_complex w), looplift_pow(z, w))
LOOPLIFT_DEFINE(looplift_complexf, cpowf, (looplift_complexf z, looplift_complexf w), looplift_pow(z, w))
#pragma omp end declare target
#endif
