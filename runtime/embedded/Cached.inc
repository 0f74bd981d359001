/* Added by looplift: a read through the GPU's read-only cache. */
#if defined(__NVPTX__) && defined(__clang__)
#define LOOPLIFT_CACHED32(x) __nvvm_ldg_f(&(x))
#define LOOPLIFT_CACHED64(x) __nvvm_ldg_d(&(x))
#else
#define LOOPLIFT_CACHED32(x) (x)
#define LOOPLIFT_CACHED64(x) (x)
#endif
