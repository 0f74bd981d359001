/* Added by looplift. What each thread starts from when it sums the members of an object. */
extern "C++" template <class Object> Object looplift_zero() {
  Object zero;
  __builtin_memset(static_cast<void *>(&zero), 0, sizeof zero);
  return zero;
}
