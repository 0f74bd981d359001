__attribute__((unused)) static __UINTPTR_TYPE__ looplift_begin(looplift_span s) {
  return (__UINTPTR_TYPE__)s.array + (__UINTPTR_TYPE__)(s.first * s.size);
}
__attribute__((unused)) static __UINTPTR_TYPE__ looplift_end(looplift_span s) {
  return looplift_begin(s) + (__UINTPTR_TYPE__)(s.length * s.size);
}
