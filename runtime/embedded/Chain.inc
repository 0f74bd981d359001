/* Added by looplift. Where kernels use the host's own memory, the keeper queues them in a chain. That runs in tiles once the
   host needs something of it. */
#ifndef LOOPLIFT_CHAIN_BYTES
#define LOOPLIFT_CHAIN_BYTES (LOOPLIFT_TILE_BYTES * looplift_threads())
#endif
#ifndef LOOPLIFT_CHAIN_PASSES
#define LOOPLIFT_CHAIN_PASSES 48
#endif
enum { LOOPLIFT_MOST_LAUNCHES = 1024, LOOPLIFT_MOST_PLANS = 32, LOOPLIFT_SUM = 0, LOOPLIFT_LEAST, LOOPLIFT_GREATEST };
typedef union { double real; long whole; } looplift_partial;
/* Runs the iterations [box[0], box[1]) x [box[2], box[3]) of a launch. */
typedef void looplift_body(const void *closure, const long *box, looplift_partial *partial);
/* As an extent, in elements of `size` bytes from the start of an array, and for counters of 0. Lists end with no span. */
typedef struct { const looplift_span *span; long is_written, size, first, length, step[2], extra[2]; } looplift_touch;
/* A variable that a launch reduces into. It is null once nobody wants the value. */
typedef struct { void *variable; int op, size, is_real; } looplift_result;
typedef struct { looplift_body *body; const char *name; long first[2], closure, result; } looplift_link;
typedef struct { void *each; long count, room; } looplift_list;
typedef struct {
  looplift_list links, domains, extents, closures, results;
  looplift_list used; /* Loans, one for each array. */
  double moved, bytes;
  looplift_plan *plans; /* The one that was used last comes first. */
} looplift_chain;

LOOPLIFT_HELPER void *looplift_append(looplift_list *list, long count, __SIZE_TYPE__ size) {
  if ((list->count += count) > list->room &&
      !(list->each = __builtin_realloc(list->each, (__SIZE_TYPE__)(list->room = 2 * list->count) * size)))
    __builtin_abort();
  return (char *)list->each + (__SIZE_TYPE__)(list->count - count) * size;
}
LOOPLIFT_PLANNER void looplift_free_plans(looplift_plan **link) {
  looplift_plan *plan;
  for (; (plan = *link) != 0; __builtin_free(plan)) {
    *link = plan->next;
    __builtin_free(plan->domain), __builtin_free(plan->extent), __builtin_free(plan->skew), __builtin_free(plan->segment);
  }
}
LOOPLIFT_PLANNER const looplift_plan *looplift_plan_for(looplift_chain *c, long room, long passes) {
  const __SIZE_TYPE__ domains = (__SIZE_TYPE__)c->links.count * sizeof(looplift_domain);
  const __SIZE_TYPE__ extents = (__SIZE_TYPE__)c->extents.count * sizeof(looplift_extent);
  looplift_plan *plan, **link = &c->plans;
  long older = 0;
  for (; (plan = *link) != 0 && ++older < LOOPLIFT_MOST_PLANS; link = &plan->next)
    if (plan->launches == c->links.count && plan->extents == c->extents.count && plan->threads == looplift_threads() &&
        plan->room == room && plan->passes == passes && !__builtin_memcmp(plan->domain, c->domains.each, domains) &&
        !__builtin_memcmp(plan->extent, c->extents.each, extents)) {
      *link = plan->next, plan->next = c->plans;
      return c->plans = plan;
    }
  looplift_free_plans(link);
  plan = (looplift_plan *)looplift_cleared(0, sizeof *plan);
  plan->launches = c->links.count, plan->extents = c->extents.count, plan->threads = looplift_threads();
  plan->room = room, plan->passes = passes;
  plan->domain = (looplift_domain *)__builtin_memcpy(looplift_cleared((long)domains, 1), c->domains.each, domains);
  plan->extent = (looplift_extent *)__builtin_memcpy(looplift_cleared((long)extents, 1), c->extents.each, extents);
  looplift_make_plan(plan);
  plan->next = c->plans;
  return c->plans = plan;
}

/* Runs the iterations of launch k whose positions lie in [from[axis], until[axis]). */
LOOPLIFT_ENTRY void looplift_run_link(const looplift_chain *c, const looplift_plan *plan, long k, const long *from,
                                      const long *until, looplift_partial *partials) {
  const looplift_link *link = (const looplift_link *)c->links.each + k;
  const looplift_skew *s = &plan->skew[k];
  long box[4], axis;
  for (axis = 0; axis < 2; axis++) {
    const long first = looplift_pieces(from[axis] - s->place[axis], s->pace[axis]);
    const long end = looplift_min(looplift_pieces(until[axis] - s->place[axis], s->pace[axis]), s->count[axis]);
    const long loop = axis ^ s->is_turned;
    if (first >= end) return;
    box[2 * loop] = link->first[loop] + first;
    box[2 * loop + 1] = link->first[loop] + (loop && s->is_turned ? plan->domain[k].count[1] : end);
  }
  link->body((const char *)c->closures.each + link->closure, box, partials + link->result);
}
/* A part of the rows shrinks with each launch. The wedge at its start is what that leaves, and the first wedge goes round the ring. */
LOOPLIFT_ENTRY void looplift_run_part(const looplift_chain *c, const looplift_plan *plan, const looplift_segment *segment, long first,
                                      long part, int is_wedge, looplift_partial *partials) {
  const long rows = plan->high[0] - plan->low[0], columns = plan->high[1] - plan->low[1] + segment->lag[1] / 2;
  const long low = plan->low[0] + rows * part / segment->parts, high = plan->low[0] + rows * (part + 1) / segment->parts;
  long strip, row, k, from[2], until[2];
  for (strip = 0; strip < segment->strips; strip++)
    for (row = low; row < high; row = is_wedge ? high : row + segment->height)
      for (k = first; k < segment->end; k++) {
        const looplift_skew *s = &plan->skew[k];
        from[1] = plan->low[1] + columns * strip / segment->strips - s->lag[1];
        until[1] = strip + 1 < segment->strips ? plan->low[1] + columns * (strip + 1) / segment->strips - s->lag[1] : plan->high[1];
        from[0] = is_wedge ? low - s->lag[0] : looplift_max(row - s->lag[0], low + s->lead);
        until[0] = is_wedge ? low + s->lead : looplift_min(row + segment->height, high) - s->lag[0];
        looplift_run_link(c, plan, k, from, until, partials);
        from[0] = plan->high[0] - s->lag[0], until[0] = plan->high[0];
        if (is_wedge && part == 0) looplift_run_link(c, plan, k, from, until, partials);
      }
}
LOOPLIFT_PLANNER looplift_partial looplift_value_of(const looplift_result *r) {
  looplift_partial p;
  if (r->is_real) p.real = !r->variable ? 0 : r->size == 4 ? (double)*(float *)r->variable : *(double *)r->variable;
  else if (r->variable && r->size == 4) p.whole = *(int *)r->variable;
  else if (r->variable) __builtin_memcpy(&p.whole, r->variable, sizeof p.whole);
  else p.whole = 0;
  return p;
}
/* Each part has its own share, so the order of a sum does not depend on which thread takes it. */
LOOPLIFT_PLANNER void looplift_combine(const looplift_result *r, const looplift_partial *share, long parts, long stride) {
  looplift_partial all = looplift_value_of(r);
  for (; parts-- > 0; share += stride)
    if (r->op == LOOPLIFT_SUM && r->is_real) all.real += share->real;
    else if (r->op == LOOPLIFT_SUM) all.whole = (long)((unsigned long)all.whole + (unsigned long)share->whole);
    else if (r->is_real ? __builtin_isnan(all.real) || (r->op == LOOPLIFT_LEAST ? share->real < all.real : share->real > all.real)
                        : r->op == LOOPLIFT_LEAST ? share->whole < all.whole : share->whole > all.whole)
      all = *share;
  if (r->size != 4) __builtin_memcpy(r->variable, &all, sizeof all);
  else if (r->is_real) *(float *)r->variable = (float)all.real;
  else *(int *)r->variable = (int)all.whole;
}
/* Part p of each segment adds to the shares from p * stride on. */
LOOPLIFT_PLANNER void looplift_run_tiles(looplift_chain *c, long room, long passes, looplift_partial *partials, long stride) {
  const looplift_plan *plan = looplift_plan_for(c, room ? room : LOOPLIFT_TILE_BYTES, passes);
  #pragma omp parallel
  {
    const looplift_segment *segment = plan->segment;
    long first, part;
    int is_wedge;
    for (first = 0; first < plan->launches; first = segment++->end)
      for (is_wedge = 0; is_wedge <= (segment->lag[0] + segment->lead > 0); is_wedge++) {
        #pragma omp for schedule(dynamic)
        for (part = 0; part < segment->parts; part++)
          looplift_run_part(c, plan, segment, first, part, is_wedge, partials + part * stride);
      }
  }
}
#ifdef LOOPLIFT_TRIES_VARIANTS
/* Returns 0 if the tuner cannot put back what the chain writes. */
LOOPLIFT_PLANNER int looplift_begin_trial(const looplift_keeper *k, const looplift_chain *c, looplift_trial *trial) {
  const looplift_loan *const first = (const looplift_loan *)c->used.each, *const end = first + c->used.count, *used;
  long lengths[2];
  for (used = first; used < end; used++)
    if (!k->described || ((used->how & LOOPLIFT_GUESS) && (used->how & LOOPLIFT_WRITE))) return 0;
  lengths[0] = c->links.count, lengths[1] = 1 + (long)(c->bytes / 1024);
  for (used = looplift_trial_begin(trial, &looplift_calls, k->described, lengths) ? first : end; used < end; used++) {
    const int size = used->how / LOOPLIFT_GRAIN, is_written = used->how & LOOPLIFT_WRITE;
    looplift_memory m = {"an array", 0, 0, 0, 1, 0, 0, 0, 0, 0};
    m.array = (const void *)used->range.begin, m.length = (long)(used->range.end - used->range.begin);
    m.real = (used->how & LOOPLIFT_ANY) == LOOPLIFT_FLOATS ? size : 0, m.written = is_written, m.passes = 1 + is_written;
    if (!(used->how & LOOPLIFT_GUESS)) looplift_trial_add(trial, &m);
  }
  return 1;
}
LOOPLIFT_PLANNER void looplift_run_in_order(const looplift_chain *c, looplift_partial *partials) {
  const looplift_link *link = (const looplift_link *)c->links.each;
  const looplift_domain *d = (const looplift_domain *)c->domains.each;
  long k, box[4];
  for (k = 0; k < c->links.count; k++, link++, d++) {
    box[0] = link->first[0], box[1] = box[0] + d->count[0], box[2] = link->first[1], box[3] = box[2] + d->count[1];
    link->body((const char *)c->closures.each + link->closure, box, partials + link->result);
  }
}
#endif
LOOPLIFT_PLANNER void looplift_start_shares(const looplift_chain *c, looplift_partial *partials, long parts, long stride) {
  const looplift_result *results = (const looplift_result *)c->results.each;
  long i;
  __builtin_memset(partials, 0, (__SIZE_TYPE__)(parts * stride) * sizeof *partials);
  for (i = 0; i < parts * stride; i++)
    if (i % stride < c->results.count && results[i % stride].op != LOOPLIFT_SUM) partials[i] = looplift_value_of(&results[i % stride]);
}
LOOPLIFT_PLANNER void looplift_run_chain(looplift_keeper *k, const char *why) {
  looplift_chain *c = (looplift_chain *)k->chain;
  const int saved = *looplift_errno();
  const looplift_result *results = (const looplift_result *)c->results.each;
  const long parts = LOOPLIFT_PARTS_A_THREAD * looplift_threads(), stride = (c->results.count + 7) / 8 * 8;
  looplift_partial *partials = (looplift_partial *)looplift_cleared(parts * stride, sizeof *partials);
  long i;
#ifdef LOOPLIFT_TRIES_VARIANTS
  looplift_trial trial;
#endif
#ifdef LOOPLIFT_REPORTS_EVENTS
  const looplift_link *links = (const looplift_link *)c->links.each;
  char name[256];
  __builtin_snprintf(name, sizeof name, "chain of %ld from %s to %s, ended by %s", c->links.count, links->name,
                     links[c->links.count - 1].name, why);
  looplift_begin_kernel(name, 0, 0, looplift_run, c->results.count > 0, c->moved);
#endif
#ifdef LOOPLIFT_TRIES_VARIANTS
  if (looplift_begin_trial(k, c, &trial))
    while (looplift_trial_next(&trial)) {
      looplift_start_shares(c, partials, parts, stride);
      if (trial.variant < 0) looplift_run_in_order(c, partials);
      else looplift_run_tiles(c, trial.variant ? 1024 * trial.knob[1] : k->tile_bytes, trial.variant ? trial.knob[0] : k->passes, partials, stride);
    }
  else
#endif
    looplift_start_shares(c, partials, parts, stride), looplift_run_tiles(c, k->tile_bytes, k->passes, partials, stride);
  LOOPLIFT_END_KERNEL;
  for (i = 0; i < c->results.count; i++)
    if (results[i].variable) looplift_combine(&results[i], partials + i, parts, stride);
  __builtin_free(partials);
  c->links.count = c->domains.count = c->extents.count = c->closures.count = c->results.count = c->used.count = 0;
  c->moved = c->bytes = 0, *looplift_errno() = saved, (void)why;
}

/* Whether the host has to wait for the chain, before it uses a range. */
LOOPLIFT_HELPER int looplift_is_awaited(looplift_chain *c, looplift_range r, int how) {
  const looplift_loan *used = (const looplift_loan *)c->used.each;
  looplift_result *result = (looplift_result *)c->results.each;
  long i;
  for (i = 0; i < c->results.count; i++)
    if (r.begin == (__UINTPTR_TYPE__)result[i].variable && r.begin) {
      if (!(how & LOOPLIFT_NO_COPY)) return 1;
      result[i].variable = 0;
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
/* Whether to queue a launch of so many rows and points. Data that fits in the cache gains nothing by it, and the threads
   cannot share a few long rows. The host uses brief data, and what it shares, without asking again. */
LOOPLIFT_ENTRY int looplift_may_queue(const looplift_need *needs, long rows, double points) {
  looplift_keeper *k = looplift_kept3;
  const looplift_chain *c = k ? (const looplift_chain *)k->chain : 0;
  double bytes = c ? c->bytes : 0, own = 0;
  long i;
  if (!k || k->watch || looplift_has_own_memory()) return 0;
  for (; needs->span; needs++) {
    if (looplift_is_brief(needs) && !(needs->how & LOOPLIFT_APART)) return 0;
    for (i = 0; i < k->shares; i++)
      if (looplift_meet(k->shared[i].range, looplift_range_of(needs->span))) return 0;
    own += (double)(needs->span->length * needs->span->size);
  }
  if (!c || c->links.count == 0) {
    for (i = 0; i < k->blocks; i++) bytes += (double)(k->block[i].all.end - k->block[i].all.begin);
    if ((bytes = bytes > own ? bytes : own) <= (double)(LOOPLIFT_CHAIN_BYTES)) return 0;
  }
  return rows >= 4 * looplift_threads() || points < 1 << 16 || 512 * points < bytes;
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
/* `box` is as for the body, and then has the depth of the nest. The list of results, if there is one, ends with no variable. */
LOOPLIFT_ENTRY void looplift_queue(const char *name, looplift_body *body, const void *closure, __SIZE_TYPE__ size, const long *box,
                                   const looplift_need *needs, const looplift_touch *touch, const looplift_result *result) {
  looplift_keeper *k = looplift_kept3;
  looplift_chain *c;
  looplift_link *link;
  looplift_domain *d;
  const looplift_span *last = 0;
  if (box[0] >= box[1] || box[2] >= box[3]) return;
  if (!k->chain) k->chain = looplift_cleared(0, sizeof *c), k->follow = looplift_follow_chain;
  c = (looplift_chain *)k->chain;
  if (c->links.count == LOOPLIFT_MOST_LAUNCHES || c->moved > (LOOPLIFT_CHAIN_PASSES - 0.5) * c->bytes)
    looplift_run_chain(k, "its length");
  link = (looplift_link *)looplift_append(&c->links, 1, sizeof *link);
  link->body = body, link->name = name, link->first[0] = box[0], link->first[1] = box[2];
  link->closure = c->closures.count, link->result = c->results.count;
  __builtin_memcpy(looplift_append(&c->closures, (long)(size + 15) / 16 * 16, 1), closure, size);
  for (; result && result->variable; result++) *(looplift_result *)looplift_append(&c->results, 1, sizeof *result) = *result;
  for (; needs->span; needs++) looplift_note_use(k, c, needs, touch);
  d = (looplift_domain *)looplift_append(&c->domains, 1, sizeof *d);
  d->count[0] = box[1] - box[0], d->count[1] = box[3] - box[2], d->depth = box[4], d->extents = 0;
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
