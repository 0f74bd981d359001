/* Added by looplift. Kernels note in which iteration they last met a zero, or a NaN. */
#define LOOPLIFT_RAISE(key, to) key = (to) > key ? (to) : key
