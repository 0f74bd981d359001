/* Added by looplift. A span is array[first:length], with elements of `size` bytes. */
typedef struct {
  const void *array;
  long first, length, size;
  int written;
} looplift_span;
