/* Added by looplift: host statements that a chain carries out in their turn, so that they do not end it. */
enum { LOOPLIFT_SET, LOOPLIFT_ADD, LOOPLIFT_SUBTRACT, LOOPLIFT_MULTIPLY };
/* With no `to`, it is a probe. With no `from`, its operand is `value`. */
typedef struct { void *to; const void *from; int op, size, is_real; looplift_partial value; } looplift_statement;
__attribute__((unused)) static char looplift_this_file;

LOOPLIFT_HELPER void looplift_run_statement(const void *closure, const long *box, looplift_partial *share) {
  const looplift_statement *s = (const looplift_statement *)closure;
  looplift_partial value = s->from ? looplift_load_number(s->from, s->size, s->is_real) : s->value;
  if (s->op != LOOPLIFT_SET) {
    const double old = looplift_load_number(s->to, s->size, 1).real;
    value.real = s->op == LOOPLIFT_ADD ? old + value.real : s->op == LOOPLIFT_SUBTRACT ? old - value.real : old * value.real;
  }
  if (s->to) looplift_store_number(s->to, s->size, s->is_real, value);
  else *share = value;
  (void)box;
}
/* The chain that is being queued, if it can take more. */
LOOPLIFT_HELPER looplift_chain *looplift_open_chain(void) {
  looplift_chain *c = looplift_kept3 ? (looplift_chain *)looplift_kept3->chain : 0;
  return c && c->links.count > 0 && !looplift_is_full(c) ? c : 0;
}
/* The array of the open chain that holds an element, which is then known to last; or null. */
LOOPLIFT_HELPER looplift_loan *looplift_array_of(const void *element, int size) {
  const looplift_chain *c = looplift_open_chain();
  const looplift_range r = looplift_bytes_at(element, size);
  long i;
  for (i = 0; c && i < c->used.count; i++) {
    looplift_loan *used = (looplift_loan *)c->used.each + i;
    if (looplift_holds(used->range, r))
      return (used->how & LOOPLIFT_GUESS) || looplift_is_promised(c, r) || looplift_is_shared(looplift_kept3, r) ? 0 : used;
  }
  return 0;
}
LOOPLIFT_HELPER void looplift_queue_statement(looplift_statement s) {
  static const long box[] = {0, 1, 0, 1, 1};
  looplift_chain *c = looplift_open_chain();
  looplift_domain *d = looplift_add_link(c, "a statement", looplift_run_statement, &s, sizeof s, box);
  int is_written;
  for (is_written = 0; is_written < 2; is_written++) {
    const void *element = is_written ? s.to : s.from;
    looplift_extent *e;
    if (!element) continue;
    e = (looplift_extent *)__builtin_memset(looplift_append(&c->extents, 1, sizeof *e), 0, sizeof *e);
    e->at = e->begin = (long)element, e->length = s.size, e->end = e->begin + s.size, e->is_written = is_written;
    d->extents++;
  }
  if (s.to) looplift_outdate(looplift_kept3, looplift_bytes_at(s.to, s.size));
}
LOOPLIFT_ENTRY int looplift_may_update(const void *element, int size) {
  looplift_loan *used = looplift_array_of(element, size);
  if (used) used->how |= LOOPLIFT_WRITE | LOOPLIFT_FLOATS;
  return used != 0;
}
LOOPLIFT_ENTRY void looplift_update_later(void *element, int size, int op, double value) {
  looplift_statement s = {0, 0, 0, 0, 1, {0}};
  s.to = element, s.op = op, s.size = size, s.value.real = value;
  looplift_queue_statement(s);
}
/* Whether a result can be stored at `to` once the chain has run. Finding out may run it. */
LOOPLIFT_HELPER int looplift_may_promise(void *to, int size) {
  if (looplift_is_shared(looplift_kept3, looplift_bytes_at(to, size))) return 0;
  looplift_borrow(to, 0, 1, (__SIZE_TYPE__)size, LOOPLIFT_OVERWRITE);
  return looplift_open_chain() != 0;
}
LOOPLIFT_HELPER void looplift_promise(looplift_chain *c, void *to, int size, int is_real, long earlier) {
  looplift_result *r = (looplift_result *)looplift_append(&c->results, 1, sizeof *r);
  r->variable = to, r->op = earlier ? LOOPLIFT_COPY : LOOPLIFT_PROBE, r->size = size, r->is_real = is_real;
  r->earlier = earlier, r->value.whole = 0;
  c->promised = looplift_hull(c->promised, looplift_bytes_at(to, size));
}
/* Returns whether the chain is going to copy the number. With `is_watched`, the host asks before it uses `to`. */
LOOPLIFT_ENTRY int looplift_copy_later(void *to, const void *from, int size, int is_real, int is_watched) {
  looplift_chain *c = looplift_open_chain();
  looplift_loan *target = looplift_array_of(to, size), *source = looplift_array_of(from, size);
  const long pending = c ? looplift_pending(c, from) : 0;
  looplift_statement s = {0, 0, LOOPLIFT_SET, 0, 0, {0}};
  s.size = size, s.is_real = is_real, s.from = from;
  if (source) source->how |= is_real ? LOOPLIFT_FLOATS : LOOPLIFT_INTEGERS;
  if (target && (source || !looplift_is_awaited(c, looplift_bytes_at(from, size), LOOPLIFT_READ))) {
    target->how |= LOOPLIFT_WRITE | (is_real ? LOOPLIFT_FLOATS : LOOPLIFT_INTEGERS), s.to = to;
    if (!source) s.value = looplift_load_number(from, size, is_real), s.from = 0;
    looplift_queue_statement(s);
    return 1;
  }
  if (!is_watched || to == from || !(pending || (source && (source->how & LOOPLIFT_WRITE))) || !looplift_may_promise(to, size)) return 0;
  if (!pending) looplift_queue_statement(s);
  looplift_promise(c, to, size, is_real, pending);
  return 1;
}

/* A caller that can wait for the result of a function says so: by its name within one file, or else by its linker's name. */
LOOPLIFT_ENTRY void looplift_want(const char *name, const char *file) {
  if (looplift_kept3) looplift_kept3->wanted = name, looplift_kept3->wanted_in = file;
}
LOOPLIFT_ENTRY int looplift_take_want(const char *name, const char *symbol) {
  looplift_keeper *k = looplift_kept3;
  const char *wanted = k ? k->wanted : 0;
  if (!wanted) return 0;
  k->wanted = 0;
  return (!k->wanted_in || k->wanted_in == &looplift_this_file) && !__builtin_strcmp(wanted, k->wanted_in ? name : symbol);
}
LOOPLIFT_ENTRY int looplift_return_later(const void *variable) {
  looplift_chain *c = looplift_open_chain();
  return c && (c->returning = looplift_pending(c, variable)) != 0;
}
/* The caller has stored what the function returned. That was a stale value if it has left a result behind. */
LOOPLIFT_ENTRY void looplift_receive(void *to, int size, int is_real, int is_watched) {
  looplift_keeper *k = looplift_kept3;
  looplift_chain *c = k ? (looplift_chain *)k->chain : 0;
  const long stale = c ? looplift_pending(c, to) : 0;
  if (k) k->wanted = 0;
  if (stale) ((looplift_result *)c->results.each)[stale - 1].variable = 0;
  if (c && c->returning && is_watched && looplift_may_promise(to, size)) {
    looplift_promise(c, to, size, is_real, c->returning), c->returning = 0;
    return;
  }
  if (c && c->returning) looplift_run_chain(k, "the host's use of its data");
  if (c && c->returned.size) looplift_store_number(to, size, is_real, c->returned.value), c->returned.size = 0;
}
