/* Added by looplift. A device has no errno, so a kernel notes the last of its calls that fails, and how. */
extern int *looplift_errno_location(void) __asm__("__errno_location");
#define LOOPLIFT_ERRNO (*looplift_errno_location())
#define LOOPLIFT_NOTE_ERROR(r, a, b, underflows) \
  const int looplift_code = __builtin_isnan((double)r) ? !__builtin_isunordered((double)a, (double)b) \
      : 2 * (__builtin_isfinite((double)a) && __builtin_isfinite((double)b) && \
             (__builtin_isinf((double)r) || (underflows && r == 0 && a != 0))); \
  if (looplift_code && looplift_position >= looplift_error / 4) looplift_error = 4 * looplift_position + looplift_code
#define LOOPLIFT_FALLIBLE1(underflows, f, ...) __extension__ ({ \
  const __typeof__(+(__VA_ARGS__)) looplift_a = (__VA_ARGS__); \
  const __typeof__(f(looplift_a)) looplift_r = f(looplift_a); \
  LOOPLIFT_NOTE_ERROR(looplift_r, looplift_a, 0, underflows); looplift_r; })
#define LOOPLIFT_FALLIBLE2(underflows, f, x, ...) __extension__ ({ \
  const __typeof__(+(x)) looplift_a = (x); \
  const __typeof__(+(__VA_ARGS__)) looplift_b = (__VA_ARGS__); \
  const __typeof__(f(looplift_a, looplift_b)) looplift_r = f(looplift_a, looplift_b); \
  LOOPLIFT_NOTE_ERROR(looplift_r, looplift_a, looplift_b, underflows); looplift_r; })
/* EDOM and ERANGE. */
#define LOOPLIFT_SET_ERRNO(error, otherwise) LOOPLIFT_ERRNO = error < 0 ? otherwise : error % 4 == 1 ? 33 : 34
