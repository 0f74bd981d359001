/* Added by looplift. On a GPU, Clang has the maths functions but not their builtins, which std::sin(1) calls. */
#if defined(__clang__) && defined(_OPENMP) && (defined(__NVPTX__) || defined(__AMDGCN__))
#pragma omp declare target
__attribute__((weak)) int looplift_memcmp(const void *, const void *, __SIZE_TYPE__) __asm__("memcmp");
int looplift_memcmp(const void *a, const void *b, __SIZE_TYPE__ size) {
  const unsigned char *x = (const unsigned char *)a, *y = (const unsigned char *)b;
  for (; size > 0 && *x == *y; size--) x++, y++;
  return size > 0 ? *x - *y : 0;
}
#pragma omp end declare target
#ifdef __NVPTX__
#define LOOPLIFT_REAL(function) __nv_##function
#pragma omp declare target
__attribute__((weak)) double looplift_nan(const char *) __asm__("nan");
__attribute__((weak)) float looplift_nanf(const char *) __asm__("nanf");
double looplift_nan(const char *payload) { return (void)payload, __builtin_nan(""); }
float looplift_nanf(const char *payload) { return (void)payload, __builtin_nanf(""); }
#pragma omp end declare target
#else
#define LOOPLIFT_REAL(function) __ocml_##function##_f64
#if !defined(__cplusplus) && !defined(static_assert)
#define static_assert _Static_assert /* Its nan() forgets <assert.h>. */
#endif
#endif
#define __builtin_acos LOOPLIFT_REAL(acos)
#define __builtin_acosh LOOPLIFT_REAL(acosh)
#define __builtin_asin LOOPLIFT_REAL(asin)
#define __builtin_asinh LOOPLIFT_REAL(asinh)
#define __builtin_atan LOOPLIFT_REAL(atan)
#define __builtin_atan2 LOOPLIFT_REAL(atan2)
#define __builtin_atanh LOOPLIFT_REAL(atanh)
#define __builtin_cbrt LOOPLIFT_REAL(cbrt)
#define __builtin_cos LOOPLIFT_REAL(cos)
#define __builtin_cosh LOOPLIFT_REAL(cosh)
#define __builtin_erf LOOPLIFT_REAL(erf)
#define __builtin_erfc LOOPLIFT_REAL(erfc)
#define __builtin_exp LOOPLIFT_REAL(exp)
#define __builtin_exp2 LOOPLIFT_REAL(exp2)
#define __builtin_expm1 LOOPLIFT_REAL(expm1)
#define __builtin_fdim LOOPLIFT_REAL(fdim)
#define __builtin_hypot LOOPLIFT_REAL(hypot)
#define __builtin_ilogb LOOPLIFT_REAL(ilogb)
#define __builtin_lgamma LOOPLIFT_REAL(lgamma)
#define __builtin_llrint(x) ((long long)__builtin_rint(x))
#define __builtin_llround(x) ((long long)__builtin_round(x))
#define __builtin_lrint(x) ((long)__builtin_rint(x))
#define __builtin_lround(x) ((long)__builtin_round(x))
#define __builtin_log LOOPLIFT_REAL(log)
#define __builtin_log10 LOOPLIFT_REAL(log10)
#define __builtin_log1p LOOPLIFT_REAL(log1p)
#define __builtin_log2 LOOPLIFT_REAL(log2)
#define __builtin_logb LOOPLIFT_REAL(logb)
#define __builtin_nextafter LOOPLIFT_REAL(nextafter)
#define __builtin_pow LOOPLIFT_REAL(pow)
#define __builtin_remainder LOOPLIFT_REAL(remainder)
#define __builtin_sin LOOPLIFT_REAL(sin)
#define __builtin_sinh LOOPLIFT_REAL(sinh)
#define __builtin_tan LOOPLIFT_REAL(tan)
#define __builtin_tanh LOOPLIFT_REAL(tanh)
#define __builtin_tgamma LOOPLIFT_REAL(tgamma)
#endif
