/* Added by looplift: runs a lambda that has been queued as its bytes. */
extern "C++" {
template <class Lambda> void looplift_call(const void *closure, const long *box, looplift_partial *partial) {
  Lambda own = *static_cast<const Lambda *>(closure);
  own(box, partial);
}
}
