/* These run when a variable ends. */
LOOPLIFT_HELPER void looplift_forget(const looplift_range *r) {
  if (looplift_kept3) looplift_borrow_range(looplift_kept3, *r, LOOPLIFT_FORGET);
}
LOOPLIFT_HELPER void looplift_await_range(const looplift_range *r) {
  looplift_tell(looplift_kept3, LOOPLIFT_ON_BORROW, *r, LOOPLIFT_READ);
}
LOOPLIFT_HELPER void looplift_evict_all(const int *pauses) {
  if (*pauses) looplift_pause(0);
  else looplift_borrow_all(LOOPLIFT_EVICT);
}
#define LOOPLIFT_AT_END(name, x, call) \
  looplift_range name __attribute__((cleanup(call), unused)) = \
      looplift_from_to((__UINTPTR_TYPE__)&(x), (__UINTPTR_TYPE__)&(x) + sizeof(x))
#define LOOPLIFT_OWNS(name, x) LOOPLIFT_AT_END(name, x, looplift_forget)
#define LOOPLIFT_AWAITS(name, x) LOOPLIFT_AT_END(name, x, looplift_await_range)
#define LOOPLIFT_OWNS_MORE(name, pauses) int name __attribute__((cleanup(looplift_evict_all), unused)) = pauses
