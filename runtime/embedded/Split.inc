/* The keeper maps nothing itself, and passes on what the host asks of it. */
LOOPLIFT_HELPER int looplift_watch_ranks(looplift_keeper *k, int event, looplift_range r, int how) {
  (void)k;
  if (event == LOOPLIFT_ON_DISCARD) looplift_split_discard((const void *)r.begin);
  if (event == LOOPLIFT_ON_PAUSE) looplift_split_lend(r.begin, r.end, LOOPLIFT_ANY, how, LOOPLIFT_HOST_READS | LOOPLIFT_HOST_TAKES);
  if (event == LOOPLIFT_ON_BORROW)
    looplift_split_lend(r.begin, r.end, how & LOOPLIFT_ANY && !(how & LOOPLIFT_EVICT) ? how & LOOPLIFT_ANY : LOOPLIFT_ANY, 0,
                        (how & LOOPLIFT_NO_COPY ? 0 : LOOPLIFT_HOST_READS) | (how & LOOPLIFT_WRITE ? LOOPLIFT_HOST_WRITES : 0) |
                            (how & LOOPLIFT_EVICT ? LOOPLIFT_HOST_TAKES : 0));
  return 0;
}
/* Statements that are under way, around the call, keep what they have borrowed. */
LOOPLIFT_HELPER void looplift_renew_loans(void) {
  looplift_keeper *k = looplift_kept3;
  long i;
  for (i = 0; i < k->shares; i++) looplift_watch_ranks(k, LOOPLIFT_ON_BORROW, k->shared[i].range, k->shared[i].how);
}
/* Returns 0 outside a region. */
LOOPLIFT_HELPER int looplift_on_ranks(int gathers) {
  if (!looplift_kept3) return 0;
  looplift_kept3->watch = looplift_watch_ranks;
  looplift_renew_loans();
  if (gathers) looplift_borrow_all(LOOPLIFT_EVICT), looplift_split_gather_all();
  return 1;
}
LOOPLIFT_HELPER void looplift_split_span(const char *name, const looplift_span *s, int how, int stays) {
  const looplift_need need = {s, s, how};
  const looplift_note *note;
  int kind = how & LOOPLIFT_ANY ? how & LOOPLIFT_ANY : LOOPLIFT_ANY;
  for (note = looplift_kept3->notes; note && note->array; note++)
    if (note->array == s->array) kind |= note->how & LOOPLIFT_CONFINED;
  looplift_split_array(name, s->array, s->first, s->length, s->size, kind, stays | (looplift_is_brief(&need) ? LOOPLIFT_IS_BRIEF : 0));
}
