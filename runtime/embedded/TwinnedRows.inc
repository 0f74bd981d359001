/* The pointer in a slot that may not exist. */
LOOPLIFT_HELPER const char *looplift_peek(const looplift_rows *r, const char *slot) {
  const char *pointer = 0;
  if (!(r->care & LOOPLIFT_GUESS)) return looplift_follow(slot);
  looplift_try_to_read(&pointer, looplift_from_to((__UINTPTR_TYPE__)slot, (__UINTPTR_TYPE__)slot + sizeof pointer));
  return pointer;
}
LOOPLIFT_HELPER looplift_range looplift_bytes_of(const looplift_row *row) {
  return looplift_from_to((__UINTPTR_TYPE__)row->begin, (__UINTPTR_TYPE__)row->end);
}
/* Forgets the rows if they may not be guessed. */
LOOPLIFT_HELPER int looplift_may_guess_rows(const looplift_rows *r, const looplift_span *const *others, void *frame) {
  long i;
  for (i = 0; (r->care & LOOPLIFT_GUESS) && i < r->count; i++)
    if (r->row[i].slot && !(r->row[i].begin < r->row[i].end && looplift_system_reads() &&
                            looplift_is_clear(looplift_bytes_of(&r->row[i]), 0, others, frame))) {
      __builtin_free(r->row);
      return 0;
    }
  return 1;
}
LOOPLIFT_HELPER void looplift_map_twinned_rows(const looplift_rows *r, int entering) {
  long i, j;
  for (i = 0; i < r->count; i = j) {
    char *bytes = r->row[i].begin, *end;
    const int written = r->row[i].written > 0;
    looplift_range run;
    j = looplift_join_rows(r, i, &end);
    run = looplift_from_to((__UINTPTR_TYPE__)bytes, (__UINTPTR_TYPE__)end);
    if (!r->row[i].slot) continue;
    if (entering) LOOPLIFT_DATA(LOOPLIFT_DO_ENTER, bytes, end - bytes);
    if (entering) looplift_upload(run, r->care & LOOPLIFT_GUESS ? looplift_from_to(0, 0) : run, r, written ? r->care : 0);
    else if (written) looplift_update(run, 0);
    if (!entering) LOOPLIFT_DATA(LOOPLIFT_DO_EXIT, bytes, end - bytes);
  }
  for (i = r->count; !entering && i-- > 0;)
    if (r->row[i].slot) looplift_drop_twins(looplift_bytes_of(&r->row[i]));
  if (entering) looplift_attach_rows(r);
  else __builtin_free(r->row);
}
/* Copies the part of the rows that some bytes overlap; with a negative size, all of them. */
LOOPLIFT_HELPER void looplift_copy_twinned_rows(const looplift_rows *r, const char *at, long size, int to_device) {
  const looplift_range wanted = size < 0 ? looplift_everything() : looplift_from_to((__UINTPTR_TYPE__)at, (__UINTPTR_TYPE__)(at + size));
  long i;
  for (i = looplift_find_row(r, at); i < r->count && (__UINTPTR_TYPE__)r->row[i].begin < wanted.end; i++)
    if (r->row[i].slot && r->row[i].written >= !to_device)
      looplift_update(looplift_both(looplift_bytes_of(&r->row[i]), wanted), to_device);
}
LOOPLIFT_HELPER void looplift_exchange_rows(const looplift_rows *r) {
  long i;
  for (i = 0; i < r->count; i++)
    if (r->row[i].slot && r->row[i].written >= 0) looplift_exchange(looplift_bytes_of(&r->row[i]));
}
