/* Added by looplift: what lets 'looplift check' compare each kernel with its serial loop. */
enum {
  LOOPLIFT_IS_WRITTEN = 1, LOOPLIFT_IS_MAPPED = 2, LOOPLIFT_IS_TABLE = 4, LOOPLIFT_IS_SUM = 8, LOOPLIFT_HAS_EXTENT = 16,
  LOOPLIFT_IS_VOUCHED = 1, LOOPLIFT_HAS_NO_SERIAL = 2, LOOPLIFT_SHARES_UPDATES = 4,
  LOOPLIFT_SERIAL_TURN = 1, LOOPLIFT_KERNEL_TURN = 2
};
/* An array's elements. `kind` is 'f' for floating point, 'c' for complex, 'i' or 'u' for integers, and for
   anything else the size of the widest floating-point number inside, or 0. `row` has the inner dimensions. */
typedef struct {
  const char *name;
  long size;
  int kind, rank;
  long row[8];
} looplift_layout;
#ifdef __cplusplus
extern "C" {
#endif
/* `offset` is a place in `file`, in bytes. */
void looplift_check_scratch(const char *file, long offset, const volatile void *array);
void looplift_check_begin(const char *kernel, const char *file, long offset, looplift_directive *run, int how);
/* The kernel uses array[first:length], whose rows have `size` bytes. For a row of a table, `slot` points to it. */
void looplift_check_add(const looplift_layout *layout, const volatile void *array, long first, long length,
                        long size, int how, const void *slot);
/* The kernel knows an array by this name. */
void looplift_check_name(const char *name, const volatile void *array);
/* Returns whose turn it is, or 0 once both have had theirs. */
int looplift_check_next(void);
#ifdef __cplusplus
}
#endif
