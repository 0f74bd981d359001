#include "../interface/Check.inc"
#define LOOPLIFT_KIND(x) (__builtin_classify_type(x) == 8 ? 'f' : (__typeof__(x))-1 < (__typeof__(x))1 ? 'i' : 'u')
