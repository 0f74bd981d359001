/* Sets a pointer in the device's copy of a global. On the host there is nothing to write. */
__attribute__((unused)) static void looplift_point(void *global, long offset, const void *to) {
  const void *old;
  __builtin_memcpy(&old, (char *)global + offset, sizeof old);
  if (old != to) __builtin_memcpy((char *)global + offset, &to, sizeof to);
}
