/* Added by looplift. Where kernels use the host's own memory, the keeper queues them in a chain. That runs in tiles once the
   host needs something of it. */
#ifndef LOOPLIFT_CHAIN_BYTES
#define LOOPLIFT_CHAIN_BYTES ((1L << 20) * looplift_threads()) /* About what the cores' own caches hold. */
#endif
#ifndef LOOPLIFT_CHAIN_PASSES
#define LOOPLIFT_CHAIN_PASSES 48
#endif
enum { LOOPLIFT_MOST_LAUNCHES = 1024 };
LOOPLIFT_HELPER looplift_range looplift_bytes_at(const void *address, int size) {
  return looplift_from_to((__UINTPTR_TYPE__)address, (__UINTPTR_TYPE__)address + (address ? (__UINTPTR_TYPE__)size : 0));
}
/* The result that a variable is waiting for, counted from 1, or 0. */
LOOPLIFT_HELPER long looplift_pending(const looplift_chain *c, const void *variable) {
  long i = c->results.count;
  while (i > 0 && ((const looplift_result *)c->results.each)[i - 1].variable != variable) i--;
  return i;
}
/* Whether the host has to wait for the chain, before it uses a range. */
LOOPLIFT_HELPER int looplift_is_awaited(looplift_chain *c, looplift_range r, int how) {
  const looplift_loan *used = (const looplift_loan *)c->used.each;
  looplift_result *result = (looplift_result *)c->results.each;
  long i;
  for (i = 0; i < c->results.count; i++, result++) {
    const looplift_range own = looplift_bytes_at(result->variable, result->size);
    if (!looplift_meet(own, r) || (how & (LOOPLIFT_ANY | LOOPLIFT_EVICT)) == (result->is_real ? LOOPLIFT_INTEGERS : LOOPLIFT_FLOATS)) continue;
    if (!(how & LOOPLIFT_NO_COPY) || !looplift_holds(r, own)) return 1;
    result->variable = 0;
  }
  for (i = 0; i < c->used.count; i++)
    if (looplift_meet(used[i].range, r) && ((how | used[i].how) & (LOOPLIFT_WRITE | LOOPLIFT_EVICT)) &&
        (!(how & LOOPLIFT_ANY) || (how & (used[i].how & LOOPLIFT_ANY)) || (how & LOOPLIFT_EVICT)))
      return 1;
  return 0;
}
LOOPLIFT_HELPER void looplift_follow_chain(looplift_keeper *k, int event, looplift_range r, int how) {
  looplift_chain *c = (looplift_chain *)k->chain;
  if (event == LOOPLIFT_ON_CLOSE) {
    looplift_free_plans(&c->plans);
    __builtin_free(c->links.each), __builtin_free(c->domains.each), __builtin_free(c->extents.each);
    __builtin_free(c->closures.each), __builtin_free(c->results.each), __builtin_free(c->used.each), __builtin_free(c);
  } else if (c->links.count == 0) {
    return;
  } else if (event == LOOPLIFT_ON_BORROW && looplift_is_awaited(c, r, how)) {
    looplift_run_chain(k, "the host's use of its data");
  } else if (event == LOOPLIFT_ON_PAUSE && how != LOOPLIFT_ANY) {
    looplift_run_chain(k, "unknown code or the region's end");
  } else if (event == LOOPLIFT_ON_LAUNCH || event == LOOPLIFT_ON_FENCE) {
    looplift_run_chain(k, event == LOOPLIFT_ON_LAUNCH ? "a launch that is not queued" : "a clock or a container's copy");
  }
}
LOOPLIFT_HELPER looplift_chain *looplift_chain_of(looplift_keeper *k) {
  if (!k->chain) k->chain = looplift_cleared(0, sizeof(looplift_chain)), k->follow = looplift_follow_chain;
  return (looplift_chain *)k->chain;
}
/* The host uses what it shares without asking again. */
LOOPLIFT_HELPER int looplift_is_shared(const looplift_keeper *k, looplift_range r) {
  long i;
  for (i = 0; i < k->shares; i++)
    if (looplift_meet(k->shared[i].range, r)) return 1;
  return 0;
}
/* Whether to queue a launch of so many rows and points. Data that fits in the cache gains nothing by it, the threads
   cannot share a few long rows, and brief data may end unnoticed. */
LOOPLIFT_ENTRY int looplift_may_queue(const looplift_need *needs, long rows, double points) {
  looplift_keeper *k = looplift_kept3;
  const looplift_chain *c = k ? (const looplift_chain *)k->chain : 0;
  double bytes = c ? c->bytes : 0, own = 0;
  long i;
  if (!k || k->watch || looplift_has_own_memory()) return 0;
  for (; needs->span; needs++) {
    if ((looplift_is_brief(needs) && !(needs->how & LOOPLIFT_APART)) || looplift_is_shared(k, looplift_range_of(needs->span))) return 0;
    own += (double)(needs->span->length * needs->span->size);
  }
  if (!c || c->links.count == 0) {
    for (i = 0; i < k->blocks; i++) bytes += (double)(k->block[i].all.end - k->block[i].all.begin);
    if ((bytes = bytes > own ? bytes : own) <= (double)(LOOPLIFT_CHAIN_BYTES)) return 0;
  }
  return rows >= 4 * looplift_threads() || points < 1 << 16 || 512 * points < bytes;
}
LOOPLIFT_HELPER int looplift_is_full(const looplift_chain *c) {
  return c->links.count >= LOOPLIFT_MOST_LAUNCHES || c->results.count >= LOOPLIFT_MOST_LAUNCHES;
}
LOOPLIFT_HELPER int looplift_is_promised(const looplift_chain *c, looplift_range r) {
  const looplift_result *result = (const looplift_result *)c->results.each;
  long i = looplift_meet(c->promised, r) ? c->results.count : 0;
  while (i > 0 && !looplift_meet(looplift_bytes_at(result[i - 1].variable, result[i - 1].size), r)) i--;
  return i > 0;
}
/* A launch cannot use a result of its own chain. The parts of an extremum start from a value that none before them can beat. */
LOOPLIFT_HELPER int looplift_needs_result(const looplift_chain *c, const looplift_need *n, const looplift_result *r) {
  long i;
  for (; n->span; n++)
    if (looplift_is_promised(c, looplift_range_of(n->span))) return 1;
  for (; r && r->variable; r++)
    for (i = r->op == LOOPLIFT_SUM ? 0 : looplift_pending(c, r->variable); i; i = ((const looplift_result *)c->results.each)[i - 1].earlier)
      if (((const looplift_result *)c->results.each)[i - 1].op != r->op) return 1;
  return 0;
}
LOOPLIFT_HELPER void looplift_add_result(looplift_chain *c, looplift_result r) {
  looplift_result *earlier = (r.earlier = looplift_pending(c, r.variable)) ? (looplift_result *)c->results.each + r.earlier - 1 : 0;
  r.value = earlier ? earlier->value : looplift_load_number(r.variable, r.size, r.is_real);
  if (earlier) earlier->variable = 0;
  *(looplift_result *)looplift_append(&c->results, 1, sizeof r) = r;
}
LOOPLIFT_HELPER void looplift_note_use(looplift_keeper *k, looplift_chain *c, const looplift_need *n, const looplift_touch *touch) {
  const looplift_range r = looplift_range_of(n->span);
  looplift_loan *used = (looplift_loan *)c->used.each, *const end = used + c->used.count;
  if (r.begin == r.end || (n->how & LOOPLIFT_APART)) return;
  if (n->how & LOOPLIFT_WRITE) looplift_outdate(k, r);
  while (used < end && !looplift_meet(used->range, r)) used++;
  if (used == end) {
    used = (looplift_loan *)looplift_append(&c->used, 1, sizeof *used);
    while (touch->span && touch->span != n->span) touch++;
    used->range = looplift_from_to(0, 0), used->how = touch->size == 4 || touch->size == 8 ? (int)touch->size * LOOPLIFT_GRAIN : 0;
  }
  c->bytes -= (double)(used->range.end - used->range.begin);
  used->range = looplift_hull(used->range, r), used->how |= n->how & (LOOPLIFT_WRITE | LOOPLIFT_ANY);
  if (n->known->length < n->span->length) used->how |= LOOPLIFT_GUESS;
  c->bytes += (double)(used->range.end - used->range.begin);
}
/* `box` is as for the body, and then has the depth of the nest. The results and the extents are added next. */
LOOPLIFT_HELPER looplift_domain *looplift_add_link(looplift_chain *c, const char *name, looplift_body *body, const void *closure,
                                                   __SIZE_TYPE__ size, const long *box) {
  looplift_link *link = (looplift_link *)looplift_append(&c->links, 1, sizeof *link);
  looplift_domain *d = (looplift_domain *)looplift_append(&c->domains, 1, sizeof *d);
  link->body = body, link->name = name, link->first[0] = box[0], link->first[1] = box[2];
  link->closure = c->closures.count, link->result = c->results.count;
  __builtin_memcpy(looplift_append(&c->closures, (long)(size + 15) / 16 * 16, 1), closure, size);
  d->count[0] = box[1] - box[0], d->count[1] = box[3] - box[2], d->depth = box[4], d->extents = 0;
  return d;
}
/* The list of results, if there is one, ends with no variable. */
LOOPLIFT_ENTRY void looplift_queue(const char *name, looplift_body *body, const void *closure, __SIZE_TYPE__ size, const long *box,
                                   const looplift_need *needs, const looplift_touch *touch, const looplift_result *result) {
  looplift_keeper *k = looplift_kept3;
  looplift_chain *c;
  looplift_domain *d;
  const looplift_span *last = 0;
  if (box[0] >= box[1] || box[2] >= box[3]) return;
  c = looplift_chain_of(k);
  if (looplift_is_full(c) || c->moved > (LOOPLIFT_CHAIN_PASSES - 0.5) * c->bytes) looplift_run_chain(k, "its length");
  else if (looplift_needs_result(c, needs, result)) looplift_run_chain(k, "a launch that needs its result");
  d = looplift_add_link(c, name, body, closure, size, box);
  for (; result && result->variable; result++) looplift_add_result(c, *result);
  for (; needs->span; needs++) looplift_note_use(k, c, needs, touch);
  for (; touch->span; touch++, d->extents++) {
    looplift_extent *e = (looplift_extent *)looplift_append(&c->extents, 1, sizeof *e);
    const looplift_range r = looplift_range_of(touch->span);
    const double bytes = (double)d->count[0] * (double)d->count[1] * (double)(touch->length * touch->size);
    e->at = (long)touch->span->array + (touch->first + box[0] * touch->step[0] + box[2] * touch->step[1]) * touch->size;
    e->length = touch->length * touch->size, e->is_written = touch->is_written;
    e->step[0] = touch->step[0] * touch->size, e->step[1] = touch->step[1] * touch->size;
    e->extra[0] = touch->extra[0], e->extra[1] = touch->extra[1];
    e->begin = (long)r.begin, e->end = touch->length > 0 ? (long)r.end : e->begin;
    if (touch->span != last) c->moved += bytes < (double)(e->end - e->begin) ? bytes : (double)(e->end - e->begin);
    last = touch->span;
  }
}
