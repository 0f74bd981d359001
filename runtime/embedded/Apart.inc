__attribute__((unused)) static int looplift_apart(looplift_span a, looplift_span b) {
  return a.length <= 0 || b.length <= 0 || looplift_end(a) <= looplift_begin(b) ||
         looplift_end(b) <= looplift_begin(a);
}
