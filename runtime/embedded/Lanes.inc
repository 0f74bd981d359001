/* Added by looplift. On a GPU, GCC gives the lanes of a warp only to simd loops. */
#ifdef __clang__
#define LOOPLIFT_SIMD
#else
#define LOOPLIFT_SIMD simd
#endif
