#ifdef __clang__ /* Kernels use the bytes of mapped objects, and never copy or destroy them. */
#pragma clang diagnostic ignored "-Wopenmp-mapping"
#endif
