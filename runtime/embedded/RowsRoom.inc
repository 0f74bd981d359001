/* The same for the sorted rows, which it forgets if they do not fit. */
__attribute__((unused)) static int looplift_rows_fit(const looplift_rows *r, const char *file, int line) {
  long i, bytes = 0;
  for (i = 0; i < r->count; i++) {
    const char *begin = i > 0 && r->row[i - 1].reach > r->row[i].begin ? r->row[i - 1].reach : r->row[i].begin;
    bytes += looplift_to_allocate((__UINTPTR_TYPE__)begin, (__UINTPTR_TYPE__)r->row[i].end);
  }
  if (looplift_has_room(bytes, file, line)) return 1;
  __builtin_free(r->row);
  return 0;
}
