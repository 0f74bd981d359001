/* Added by looplift: points a field at a rank's block. The first index of its view leads to its origin. */
__attribute__((unused)) static void looplift_place_field(looplift_field *f, const looplift_split_pointer *view) {
  int d;
  f->home = f->from = (char *)((__UINTPTR_TYPE__)view->at + (__UINTPTR_TYPE__)(view->stride[0] * f->size));
  f->to = (char *)((__UINTPTR_TYPE__)f->home + (__UINTPTR_TYPE__)view->to_spare);
  for (d = 0; d < f->rank; d++) f->stride[d] = view->stride[d + 1];
}
