/* Added by looplift. These reach a private member by its offset. */
extern "C++" {
template <long Size> struct looplift_bytes { char bytes[Size]; };
template <class Object> char *looplift_address(const Object &object, long offset) {
  return const_cast<char *>(reinterpret_cast<const char *>(__builtin_addressof(object))) + offset;
}
template <class Member, class Object> Member looplift_member(const Object &object, long offset) {
  Member value;
  __builtin_memcpy(static_cast<void *>(&value), looplift_address(object, offset), sizeof value);
  return value;
}
}
