/* The keeper remembers what an inspection has seen, until one of the arrays that it has read may change. `key` has
   a number for its code, and then the values that it depends on. Returns 1 if `seen` is filled in, 2 if the caller
   has to inspect, and 0 if the results have not lasted long enough to be worth that. */
LOOPLIFT_HELPER int looplift_recall(const long *key, long keys, long (*seen)[2], long count) {
  looplift_keeper *k = looplift_kept2;
  looplift_finding *f, *first = 0;
  if (!k) return 0;
  for (f = k->findings; f; f = f->next) {
    if (f->values[0] != key[0]) continue;
    first = f;
    if (!f->is_valid || __builtin_memcmp(f->values, key, (__SIZE_TYPE__)keys * sizeof *key) != 0) continue;
    __builtin_memcpy(seen, f->values + keys, (__SIZE_TYPE__)count * sizeof *seen);
    return 1;
  }
  /* That comes to one launch in a hundred. */
  if (first && (first->credit += 1) < 0) return 0;
  if (first) first->credit -= 100;
  looplift_borrow_all(LOOPLIFT_READ | LOOPLIFT_INTEGERS);
  return 2;
}
LOOPLIFT_HELPER long looplift_bits(double x) {
  long bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}
LOOPLIFT_HELPER void looplift_remember(const long *key, long keys, long (*seen)[2], long count,
                                       const looplift_span *const *inputs) {
  looplift_keeper *k = looplift_kept2;
  looplift_finding *f;
  long i = 0;
  while (inputs[i]) i++;
  for (f = k->findings; f && (f->is_valid || f->values[0] != key[0]);) f = f->next;
  if (!f) {
    f = (looplift_finding *)__builtin_calloc(1, sizeof *f + (__SIZE_TYPE__)(keys + 2 * count + 2 * i) * sizeof(long));
    if (!f) __builtin_abort();
    f->values = (long *)(f + 1), f->input = (looplift_range *)(f->values + keys + 2 * count);
    f->next = k->findings, k->findings = f;
  }
  __builtin_memcpy(f->values, key, (__SIZE_TYPE__)keys * sizeof *key);
  __builtin_memcpy(f->values + keys, seen, (__SIZE_TYPE__)count * sizeof *seen);
  for (f->inputs = i, f->is_valid = 1; i-- > 0;) f->input[i] = looplift_range_of(inputs[i]);
}
