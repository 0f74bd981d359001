/* exit() ends the thread's own objects first, ahead of any handler that might read an array. */
__attribute__((weak)) int looplift_at_thread_exit(void (*)(void *), void *, void *) __asm__("__cxa_thread_atexit_impl");
__attribute__((unused)) static void looplift_exiting(void *unused) { (void)unused, looplift_pause(0); }
__attribute__((unused)) static void looplift_before_exit(void) {
  static __thread int is_watching;
  static char this_file;
  if (!looplift_kept3 || is_watching) return;
  is_watching = looplift_at_thread_exit && looplift_at_thread_exit(looplift_exiting, 0, &this_file) == 0;
  if (!is_watching) looplift_borrow_all(LOOPLIFT_EVICT);
}
