/* Added by looplift: runs a chain of launches by its plan, and combines what they reduce. */
enum { LOOPLIFT_MOST_PLANS = 32 };
/* One part alone finds the value of a probe, and a copy has that of an earlier result. */
enum { LOOPLIFT_SUM, LOOPLIFT_LEAST, LOOPLIFT_GREATEST, LOOPLIFT_PROBE, LOOPLIFT_COPY };
typedef union { double real; long whole; } looplift_partial;
/* Runs the iterations [box[0], box[1]) x [box[2], box[3]) of a launch. */
typedef void looplift_body(const void *closure, const long *box, looplift_partial *partial);
/* As an extent, in elements of `size` bytes from the start of an array, and for counters of 0. Lists end with no span. */
typedef struct { const looplift_span *span; long is_written, size, first, length, step[2], extra[2]; } looplift_touch;
/* A variable that a launch reduces into. It is null once nobody wants the value. That starts from the outcome of an `earlier`
   result, which counts from 1, or else from `value`. */
typedef struct { void *variable; int op, size, is_real; long earlier; looplift_partial value; } looplift_result;
typedef struct { looplift_body *body; const char *name; long first[2], closure, result; } looplift_link;
typedef struct { void *each; long count, room; } looplift_list;
typedef struct {
  looplift_list links, domains, extents, closures, results;
  looplift_list used; /* Loans, one for each array. */
  looplift_range promised; /* It holds the elements of arrays among the results. */
  long returning; /* The result that is on its way to a caller. */
  looplift_result returned; /* The same once it is known, or of size 0. */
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
LOOPLIFT_HELPER looplift_partial looplift_load_number(const void *from, int size, int is_real) {
  looplift_partial p;
  union { float real; int whole; } narrow;
  __builtin_memcpy(size == 4 ? (void *)&narrow : (void *)&p, from, size == 4 ? 4 : 8);
  if (size == 4 && is_real) p.real = (double)narrow.real;
  else if (size == 4) p.whole = narrow.whole;
  return p;
}
LOOPLIFT_HELPER void looplift_store_number(void *to, int size, int is_real, looplift_partial p) {
  union { float real; int whole; } narrow;
  if (size == 4 && is_real) narrow.real = (float)p.real;
  else if (size == 4) narrow.whole = (int)p.whole;
  __builtin_memcpy(to, size == 4 ? (void *)&narrow : (void *)&p, size == 4 ? 4 : 8);
}
/* Each part has its own share, so the order of a sum does not depend on which thread takes it. */
LOOPLIFT_PLANNER looplift_partial looplift_combine(const looplift_result *r, looplift_partial all, const looplift_partial *share,
                                                   long parts, long stride) {
  for (; r->op != LOOPLIFT_COPY && parts-- > 0; share += stride)
    if (r->op == LOOPLIFT_PROBE) all.whole |= share->whole;
    else if (r->op == LOOPLIFT_SUM && r->is_real) all.real += share->real;
    else if (r->op == LOOPLIFT_SUM) all.whole = (long)((unsigned long)all.whole + (unsigned long)share->whole);
    else if (r->is_real ? __builtin_isnan(all.real) || (r->op == LOOPLIFT_LEAST ? share->real < all.real : share->real > all.real)
                        : r->op == LOOPLIFT_LEAST ? share->whole < all.whole : share->whole > all.whole)
      all = *share;
  return all;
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
LOOPLIFT_PLANNER void looplift_start_shares(const looplift_chain *c, looplift_partial *partials, long parts, long stride) {
  const looplift_result *results = (const looplift_result *)c->results.each;
  long i;
  __builtin_memset(partials, 0, (__SIZE_TYPE__)(parts * stride) * sizeof *partials);
  for (i = 0; i < parts * stride; i++)
    if (i % stride < c->results.count && (results[i % stride].op == LOOPLIFT_LEAST || results[i % stride].op == LOOPLIFT_GREATEST))
      partials[i] = results[i % stride].value;
}
LOOPLIFT_PLANNER void looplift_run_chain(looplift_keeper *k, const char *why) {
  looplift_chain *c = (looplift_chain *)k->chain;
  const int saved = *looplift_errno();
  looplift_result *results = (looplift_result *)c->results.each;
  const long parts = LOOPLIFT_PARTS_A_THREAD * looplift_threads(), stride = (c->results.count + 7) / 8 * 8;
  looplift_partial *partials = (looplift_partial *)looplift_cleared(parts * stride, sizeof *partials);
  long i;
#ifdef LOOPLIFT_REPORTS_EVENTS
  const looplift_link *links = (const looplift_link *)c->links.each;
  char name[256];
  __builtin_snprintf(name, sizeof name, "chain of %ld from %s to %s, ended by %s", c->links.count, links->name,
                     links[c->links.count - 1].name, why);
  looplift_begin_kernel(name, 0, 0, looplift_run, c->results.count > 0, c->moved);
#endif
  if (!k->tries || !k->tries(k, partials, parts, stride))
    looplift_start_shares(c, partials, parts, stride), looplift_run_tiles(c, k->tile_bytes, k->passes, partials, stride);
  LOOPLIFT_END_KERNEL;
  for (i = 0; i < c->results.count; i++) {
    looplift_result *r = &results[i];
    long stored;
    looplift_store_number(&stored, r->size, r->is_real,
                          looplift_combine(r, r->earlier ? results[r->earlier - 1].value : r->value, partials + i, parts, stride));
    r->value = looplift_load_number(&stored, r->size, r->is_real);
    if (r->variable) __builtin_memcpy(r->variable, &stored, r->size == 4 ? 4 : 8);
  }
  if (c->returning) c->returned = results[c->returning - 1];
  c->returning = 0, c->promised = looplift_from_to(0, 0);
  __builtin_free(partials);
  c->links.count = c->domains.count = c->extents.count = c->closures.count = c->results.count = c->used.count = 0;
  c->moved = c->bytes = 0, *looplift_errno() = saved, (void)why;
}
