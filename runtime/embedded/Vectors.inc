#if defined(LOOPLIFT_VECTOR_BYTES)
#elif defined(__AVX512F__)
#define LOOPLIFT_VECTOR_BYTES 64
#elif defined(__AVX__)
#define LOOPLIFT_VECTOR_BYTES 32
#else
#define LOOPLIFT_VECTOR_BYTES 16
#endif
