__attribute__((weak)) __SIZE_TYPE__ looplift_allocated(const void *) __asm__("malloc_usable_size");
__attribute__((unused)) static void looplift_before_free(const void *block, int how) {
  if (!block || !looplift_kept3) return;
  if (looplift_allocated) looplift_borrow(block, 0, (long)looplift_allocated(block), 1, how);
  else looplift_borrow_all((how & LOOPLIFT_SHARED) | LOOPLIFT_EVICT);
}
