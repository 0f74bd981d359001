/* These run when a variable ends. */
LOOPLIFT_HELPER void looplift_forget(const looplift_range *r) {
  if (looplift_kept2) looplift_borrow_range(looplift_kept2, *r, LOOPLIFT_FORGET);
}
LOOPLIFT_HELPER void looplift_evict_all(const int *pauses) {
  if (*pauses) looplift_pause(0);
  else looplift_borrow_all(LOOPLIFT_EVICT);
}
#define LOOPLIFT_OWNS(name, x) \
  looplift_range name __attribute__((cleanup(looplift_forget), unused)) = \
      looplift_from_to((__UINTPTR_TYPE__)&(x), (__UINTPTR_TYPE__)&(x) + sizeof(x))
#define LOOPLIFT_OWNS_MORE(name, pauses) int name __attribute__((cleanup(looplift_evict_all), unused)) = pauses
