__attribute__((unused)) static const char *looplift_follow(const char *slot) {
  const char *pointer;
  __builtin_memcpy(&pointer, slot, sizeof pointer);
  return pointer;
}
