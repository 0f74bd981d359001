/* Added by looplift. GCC crashes on a lambda in a kernel that captures nothing. */
#ifdef __clang__
#define LOOPLIFT_CAPTURE &
#else
#define LOOPLIFT_CAPTURE &, looplift_captured
#endif
