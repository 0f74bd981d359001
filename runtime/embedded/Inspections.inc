/* The keeper remembers what an inspection has seen, until one of the arrays that it has read may change. `key` has
   a number for its code, and then the values that it depends on. Returns 1 if `seen` is filled in, 2 if the caller
   has to inspect, and 0 if it need not and the results have not lasted long enough to be worth that. The finding that
   was recalled or remembered last is the first in the list. */
LOOPLIFT_HELPER void looplift_move_to_front(looplift_keeper *k, looplift_finding **link) {
  looplift_finding *f = *link;
  *link = f->next, f->next = k->findings, k->findings = f;
}
LOOPLIFT_HELPER int looplift_recall(const long *key, long keys, long (*seen)[2], long count, int must) {
  looplift_keeper *k = looplift_kept3;
  looplift_finding *f, **link, *first = 0;
  if (!k) return 0;
  for (link = &k->findings; (f = *link) != 0; link = &f->next) {
    if (f->values[0] != key[0]) continue;
    if (!first || f->credit < first->credit) first = f;
    if (!f->is_valid || __builtin_memcmp(f->values, key, (__SIZE_TYPE__)keys * sizeof *key) != 0) continue;
    __builtin_memcpy(seen, f->values + keys, (__SIZE_TYPE__)count * sizeof *seen);
    looplift_move_to_front(k, link);
    return 1;
  }
  /* That comes to one launch in a hundred. */
  if (first && !must && (first->credit += 1) < 0) return 0;
  if (first && !must) first->credit -= 100;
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
  looplift_keeper *k = looplift_kept3;
  looplift_finding *f, **link;
  long i = 0, alike = 0;
  while (inputs[i]) i++;
  /* Keys that never come again must not pile up. */
  for (link = &k->findings; (f = *link) != 0 && (f->values[0] != key[0] || (f->is_valid && ++alike < 256));) link = &f->next;
  if (!f) {
    *link = f = (looplift_finding *)__builtin_calloc(1, sizeof *f + (__SIZE_TYPE__)(keys + 2 * count + 2 * i) * sizeof(long));
    if (!f) __builtin_abort();
    f->values = (long *)(f + 1), f->input = (looplift_range *)(f->values + keys + 2 * count);
  }
  looplift_move_to_front(k, link);
  __builtin_memcpy(f->values, key, (__SIZE_TYPE__)keys * sizeof *key);
  __builtin_memcpy(f->values + keys, seen, (__SIZE_TYPE__)count * sizeof *seen);
  for (f->inputs = i, f->is_valid = 1; i-- > 0;) f->input[i] = looplift_range_of(inputs[i]);
}
