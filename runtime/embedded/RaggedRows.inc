/* An inspection lists the rows whose lengths no formula gives. */
__attribute__((unused)) static void looplift_free_rows(const looplift_rows *r) { __builtin_free(r->row); }
/* In the host's own memory no pointer has to be attached. If no row is written, those that touch can then be listed as one. */
#define LOOPLIFT_ROW_LIST(name, only_reads) \
  looplift_rows name __attribute__((cleanup(looplift_free_rows))) = {0, 0, 0, 0, only_reads && !looplift_has_own_memory()}
__attribute__((unused)) static void looplift_widen_row(looplift_row *row, char *begin, char *end) {
  row->begin = begin < row->begin ? begin : row->begin, row->end = end > row->end ? end : row->end;
}
__attribute__((unused)) static void looplift_see_row(looplift_rows *r, const char *slot, long subscript, long size, int written) {
  looplift_span s;
  long i;
  s.array = looplift_follow(slot), s.first = subscript, s.length = 1, s.size = size, s.written = written;
  for (i = r->count; i-- > 0 && r->count - i < 8;)
    if (r->row[i].slot == slot ||
        (r->is_attached && r->row[i].begin <= (char *)looplift_end(s) && (char *)looplift_begin(s) <= r->row[i].end)) {
      looplift_widen_row(&r->row[i], (char *)looplift_begin(s), (char *)looplift_end(s));
      r->row[i].written |= written;
      return;
    }
  looplift_add_row(r, s, slot, 0);
  if (r->room < 0) __builtin_abort();
}
/* Leaves one row for each pointer, in the order of their addresses. */
__attribute__((unused)) static void looplift_settle_rows(looplift_rows *r) {
  long i, n = 0;
  looplift_sort_rows(r, 1);
  for (i = 0; i < r->count; i++)
    if (n && r->row[n - 1].slot == r->row[i].slot) {
      looplift_widen_row(&r->row[n - 1], r->row[i].begin, r->row[i].end);
      r->row[n - 1].written |= r->row[i].written;
    } else {
      r->row[n++] = r->row[i];
    }
  r->count = n;
  looplift_sort_rows(r, 0);
}
__attribute__((unused)) static void looplift_add_bytes(looplift_rows *r, const looplift_row *row, const char *slot) {
  looplift_span s;
  s.array = row->pointer, s.first = row->begin - row->pointer, s.length = row->end - row->begin;
  s.size = 1, s.written = row->written;
  looplift_add_row(r, s, slot, 0);
}
__attribute__((unused)) static void looplift_add_rows(looplift_rows *r, looplift_rows *listed) {
  long i;
  looplift_settle_rows(listed);
  for (i = 0; i < listed->count; i++) looplift_add_bytes(r, &listed->row[i], listed->row[i].slot);
}
