/* Added by looplift: the calls of its runtime that --mpi makes. All ranks make the same ones. */
enum {
  LOOPLIFT_MOST_DIMENSIONS = 5,
  /* Of a kernel: it leaves values; its passes must keep their order; it has code for a chain. */
  LOOPLIFT_HAS_RESULTS = 1, LOOPLIFT_IN_ORDER = 2, LOOPLIFT_MAY_QUEUE = 4,
  /* Of an array. Its kind is the keeper's. One that is guessed may take in its neighbours in a pool. */
  LOOPLIFT_IS_BRIEF = 1, LOOPLIFT_STAYS_ON_HOST = 2, LOOPLIFT_IS_GUESSED = 4,
  /* Of a view: the kernel has the user's own subscripts for it. */
  LOOPLIFT_AS_WRITTEN = 1,
  /* Of an access. One that is certain happens in each iteration, at the one element that its indices give. */
  LOOPLIFT_WRITES = 1, LOOPLIFT_IS_CERTAIN = 2,
  /* What the host does with memory. */
  LOOPLIFT_HOST_READS = 1, LOOPLIFT_HOST_WRITES = 2, LOOPLIFT_HOST_TAKES = 4
};
#define LOOPLIFT_ANY_INDEX -(1L << 60), 1L << 60
/* A box of words to copy, with its innermost dimension first. `first` counts the words of those before it in a list. */
typedef struct {
  char *to;
  const char *from;
  long first, count[LOOPLIFT_MOST_DIMENSIONS], to_stride[LOOPLIFT_MOST_DIMENSIONS], from_stride[LOOPLIFT_MOST_DIMENSIONS];
} looplift_split_copy;
typedef struct {
  void (*copy)(const looplift_split_copy *on_device, long count, long words, long size);
  int (*is_cpu)(void);
  void (*end_chain)(void);
  /* Whether MPI takes the device's addresses. If that is negative, the function knows, if there is one. */
  int (*ask_mpi)(void);
  int is_mpi_aware;
} looplift_split_device;
/* The element whose indices are all 0, the strides in elements, and the bytes from there to the spare, if there is one. */
typedef struct { char *at; long stride[LOOPLIFT_MOST_DIMENSIONS], to_spare; } looplift_split_pointer;
/* One pass. Unless it counts, it repeats iterations of other ranks, and what it reduces is to be dropped. */
typedef struct {
  long low[LOOPLIFT_MOST_DIMENSIONS], high[LOOPLIFT_MOST_DIMENSIONS];
  const looplift_split_pointer *views;
  int counts, may_queue;
  /* If it may be queued: the bytes of all blocks and of its own, and what it touches, as a chain has that. */
  long bytes, moved, extent_count;
  const void *extents;
} looplift_split_share;
#ifdef __cplusplus
extern "C" {
#endif
/* The key starts with the least counter, the count and the stride of each loop that may be divided. Two launches of a
   site touch the same elements if their keys are equal. */
void looplift_split_begin(const void *site, const looplift_split_device *device, const char *name, const char *file, int line,
                          int loops, int how, const long *key, int keys);
/* It uses array[first:length], in rows of `size` bytes. */
void looplift_split_array(const char *name, const volatile void *array, long first, long length, long size, int kind, int how);
/* If this returns 1, it wants to be told of each view. Each of the next four adds to the last of the one above it. */
int looplift_split_asks(void);
void looplift_split_view(int array, long element_size, int how);
/* With no dimensions, it may be anywhere in the array. */
void looplift_split_access(int how);
/* A stride that is fixed stays as it is in the kernel. */
void looplift_split_dimension(long stride, int is_fixed, long least, long greatest);
/* The index may be the counter of that loop times `slope`, plus anything from `first` to `last`. */
void looplift_split_index(int loop, long slope, long first, long last);
/* The kernel takes several steps in overlapped tiles, which own so many iterations of this loop. It writes to spares, which
   then take the place of the blocks. */
void looplift_split_tile(int loop, long owned);
/* Whether all ranks are able to run such a kernel, and whether all have room for the spares of the one just described. */
int looplift_split_may_tile(int is_able);
int looplift_split_spares_fit(void);
void looplift_split_drop_spares(void);
/* While this returns 1, the kernel is to run a pass. */
int looplift_split_pass(looplift_split_share *now);
/* While this returns 1, `other` is to be combined into `value`. After that, all ranks have the same value. */
int looplift_split_reduce(void *value, void *other, long size);
/* Gives all ranks the value of the one that ran the last iteration. */
void looplift_split_result(void *value, long size);
/* Host code uses the arrays in [begin, end) that have one of these kinds and none of the spared. */
void looplift_split_lend(__UINTPTR_TYPE__ begin, __UINTPTR_TYPE__ end, int kinds, int spared, int how);
void looplift_split_discard(const void *array);
/* Keeps the rows of array[*first:*length] that are in the allocation or the static variable around `inside`. Returns 0 if it
   knows of none. */
int looplift_split_clip_to_object(const void *inside, const void *array, long size, long *first, long *length);
int looplift_rank(void);
int looplift_split_is_paged(const void *address);
/* Whether the hosts still hold only a part of some array. */
int looplift_split_pages_any(void);
/* From here on, each host holds all of its memory. */
void looplift_split_gather_all(void);
#ifdef __cplusplus
}
#endif
