/* Added by looplift: the calls of its runtime that --mpi makes. All ranks make the same ones. */
enum {
  /* Of a kernel. */
  LOOPLIFT_ON_ONE_RANK = 1, LOOPLIFT_IN_ORDER = 2,
  /* Of an array. Its kind is the keeper's. */
  LOOPLIFT_IS_BRIEF = 1,
  /* Of a range: it is written; it and the one before are the ends of one; it may be close to that one. */
  LOOPLIFT_WRITES = 1, LOOPLIFT_JOINS = 2, LOOPLIFT_FOLLOWS = 4,
  /* What the host does with memory. */
  LOOPLIFT_HOST_READS = 1, LOOPLIFT_HOST_WRITES = 2, LOOPLIFT_HOST_TAKES = 4
};
#ifdef __cplusplus
extern "C" {
#endif
/* A kernel's outer loop has `count` iterations, at low, low + stride and so on. Two launches of a site
   touch the same elements if their keys are equal. */
void looplift_split_begin(const void *site, const char *name, const char *file, int line, long low, long count,
                          long stride, int how, const long *key, int keys);
/* It uses array[*first:*length], in rows of `size` bytes. Each pass gets its own part in those two. */
void looplift_split_array(const char *name, const volatile void *array, long *first, long *length, long size,
                          int kind, int how);
/* While this returns 1, it wants to be told what the iterations from *low to *high touch: the units
   [first, last] of the array with that index. */
int looplift_split_asks(long *low, long *high);
void looplift_split_reach(int array, long first, long last, long unit, int how);
/* While this returns 1, the kernel is to run those iterations. */
int looplift_split_pass(long *low, long *high);
/* The values of all ranks in order, until the next call. */
const void *looplift_split_shares(const void *value, long size);
/* Gives all ranks the value of the one that ran the last iteration. */
void looplift_split_result(void *value, long size);
/* Host code uses the arrays in [begin, end) that have one of these kinds and none of the spared. */
void looplift_split_lend(__UINTPTR_TYPE__ begin, __UINTPTR_TYPE__ end, int kinds, int spared, int how);
void looplift_split_discard(const void *array);
int looplift_rank(void);
int looplift_ranks(void);
#ifdef __cplusplus
}
#endif
