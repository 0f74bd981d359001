/* Added by looplift. Inside a kernel, this takes the place of an object of `Size` bytes. It is given
   the offset and the value of each member that the kernel reads, and optimises to nothing. */
extern "C++" {
template <long Size, long Used = Size> class looplift_stand_in {
  alignas(16) char bytes[Used];

public:
  looplift_stand_in() {}
  template <class Member, class... Others>
  looplift_stand_in(long offset, Member value, Others... others) : looplift_stand_in(others...) {
    __builtin_memcpy(bytes + offset, &value, sizeof value);
  }
  void *address() { return bytes; }
  template <class Object> operator Object &() {
    static_assert(sizeof(Object) == Size, "run looplift again for this class");
    return *static_cast<Object *>(address());
  }
};
struct looplift_pointer {
  void *address;
  template <class Object> operator Object *() const { return static_cast<Object *>(address); }
};
}
