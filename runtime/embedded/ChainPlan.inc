/* Added by looplift: cuts a chain of launches into segments that run in skewed tiles. It goes by addresses alone.

   Axis 0 is a launch's outer loop, its rows, and axis 1 the next, its columns. Every iteration gets a position on each,
   such that those which touch the same memory lie close together. A launch lags behind the front of a tile by as much
   as its iterations depend on later positions of earlier launches. The rows form a ring, which has room for periodic edges. */
#ifndef LOOPLIFT_STRIP_BYTES
#define LOOPLIFT_STRIP_BYTES 4096
#endif
/* At most. With several, a thread that has lost its core holds up little. */
#define LOOPLIFT_PARTS_A_THREAD 8
#define LOOPLIFT_PLANNER __attribute__((cold)) LOOPLIFT_HELPER
/* Iteration (i, j) touches at most `length` bytes from at + (i + di) * step[0] + (j + dj) * step[1], for each di and dj
   from 0 to `extra`, and nothing outside [begin, end). */
typedef struct { long at, length, step[2], extra[2], begin, end, is_written; } looplift_extent;
typedef struct { long count[2], depth, extents; } looplift_domain;
/* Iteration i is at place + i * pace. A launch that is turned has its outer loop on axis 1. */
typedef struct { long is_turned, count[2], place[2], pace[2], lag[2], lead; } looplift_skew;
typedef struct { long end, parts, height, strips, lag[2], lead; } looplift_segment;
typedef struct looplift_plan {
  struct looplift_plan *next;
  /* What it was made for. */
  long launches, extents, threads, room, passes;
  looplift_domain *domain;
  looplift_extent *extent;
  looplift_skew *skew;
  looplift_segment *segment;
  long low[2], high[2];
} looplift_plan;

/* An extent with no negative step. Its extra rows are `pitch` bytes apart. Those of one field share an anchor, the first
   of them to be placed, which notes the bytes of the field that a segment needs in the cache at once. */
typedef struct looplift_piece {
  looplift_extent e;
  looplift_skew *of;
  struct looplift_piece *anchor;
  long pitch, used_by, live[2];
} looplift_piece;
/* A piece as one axis sees it: `count` intervals of `length` bytes, `step` apart. */
typedef struct { long at, length, step, count, place, pace; } looplift_line;

LOOPLIFT_HELPER long looplift_floor(long a, long b) { return a / b - (a % b < 0); }
LOOPLIFT_PLANNER void *looplift_cleared(long count, __SIZE_TYPE__ size) {
  void *memory = __builtin_calloc((__SIZE_TYPE__)count + 1, size);
  if (!memory) __builtin_abort();
  return memory;
}
LOOPLIFT_PLANNER void looplift_fold_columns(looplift_extent *e, long count) {
  const long travel = (count - 1 + e->extra[1]) * e->step[1];
  e->at += looplift_min(travel, 0), e->length += looplift_max(travel, -travel), e->step[1] = e->extra[1] = 0;
}
LOOPLIFT_PLANNER void looplift_make_piece(looplift_piece *p, const looplift_domain *d) {
  looplift_extent *e = &p->e;
  const long *count = p->of->count;
  if (p->of->is_turned) {
    looplift_fold_columns(e, d->count[1]);
    e->step[1] = e->step[0], e->extra[1] = e->extra[0], e->step[0] = e->extra[0] = 0;
  }
  if (e->step[1] < 0 || count[1] == 1) looplift_fold_columns(e, count[1]);
  p->pitch = count[0] + e->extra[0] > 1 ? looplift_max(e->step[0], -e->step[0]) : 0;
  if (e->step[0] < 0 || count[0] == 1) {
    e->extra[0] += count[0] - 1;
    e->at -= e->step[0] < 0 ? e->extra[0] * p->pitch : 0, e->step[0] = 0;
  }
  e->begin = looplift_max(e->begin, e->at);
  e->end = looplift_min(e->end, e->at + e->length + (count[1] - 1 + e->extra[1]) * e->step[1] + e->extra[0] * p->pitch +
                                    (count[0] - 1) * e->step[0]);
}
LOOPLIFT_HELPER long looplift_overlap(const looplift_extent *a, const looplift_extent *b) {
  return looplift_min(a->end, b->end) - looplift_max(a->begin, b->begin);
}
LOOPLIFT_PLANNER looplift_line looplift_line_of(const looplift_piece *p, int axis) {
  const looplift_extent *e = &p->e;
  looplift_line l;
  l.at = e->at, l.step = e->step[axis], l.count = p->of->count[axis], l.place = p->of->place[axis], l.pace = p->of->pace[axis];
  l.length = e->length + e->extra[1] * e->step[1] + (axis ? 0 : (p->of->count[1] - 1) * e->step[1] + e->extra[0] * p->pitch);
  return l;
}
LOOPLIFT_PLANNER long looplift_line_end(const looplift_line *l) { return l->at + l->length + (l->count - 1) * l->step; }
/* Iterations of two pieces can share a byte only where the intervals of these lines meet. Columns are compared within one
   row. If the pieces have no rows in common, every column meets every other. */
LOOPLIFT_PLANNER void looplift_lines_of(const looplift_piece *p, const looplift_piece *q, int axis, looplift_line *a,
                                        looplift_line *b) {
  const long pitch = looplift_max(p->pitch, q->pitch);
  *a = looplift_line_of(p, axis), *b = looplift_line_of(q, axis);
  if (axis == 0 || pitch == 0) return;
  b->at += pitch * looplift_floor((a->at + looplift_line_end(a) - b->at - looplift_line_end(b) + pitch) / 2, pitch);
  if ((p->pitch && q->pitch && p->pitch != q->pitch) ||
      looplift_max(looplift_line_end(a), looplift_line_end(b)) - looplift_min(a->at, b->at) > pitch)
    a->at = b->at = a->step = b->step = 0;
}
/* Bounds the position of an iteration of q less that of one of p which it may share a byte with. Returns 0 if none does. */
LOOPLIFT_PLANNER int looplift_distance(const looplift_piece *p, const looplift_piece *q, int axis, long *least, long *most) {
  looplift_line a, b;
  long begin, end, ends[2], low[2], high[2], side;
  looplift_lines_of(p, q, axis, &a, &b);
  begin = axis ? b.at : looplift_max(p->e.begin, q->e.begin);
  end = axis ? looplift_line_end(&b) : looplift_min(p->e.end, q->e.end);
  if (a.at >= end || looplift_line_end(&a) <= begin) return 0;
  ends[0] = a.step ? looplift_max(0, looplift_floor(begin - a.at - a.length, a.step) + 1) : 0;
  ends[1] = looplift_min(a.count - 1, a.step ? (end - 1 - a.at) / a.step : a.count);
  for (side = 0; side < 2; side++) {
    const long start = a.at + ends[side] * a.step - b.at, shift = b.place - a.place - ends[side] * a.pace;
    /* Between the ends, a rounded quotient strays from the straight line. */
    const long slack = b.step && a.step % b.step;
    low[side] = shift + b.pace * (b.step ? looplift_floor(start - b.length, b.step) + 1 - slack : 0);
    high[side] = shift + b.pace * (b.step ? looplift_floor(start + a.length - 1, b.step) + slack : b.count - 1);
  }
  *least = looplift_max(looplift_min(low[0], low[1]), b.place - a.place - ends[1] * a.pace);
  *most = looplift_min(looplift_max(high[0], high[1]), b.place + (b.count - 1) * b.pace - a.place - ends[0] * a.pace);
  return ends[0] <= ends[1] && *least <= *most;
}

/* What the planner knows while it works. The pieces of launch k start at first[k]. */
typedef struct {
  looplift_plan *plan;
  looplift_piece *piece, **anchor;
  long *first, anchors, unit[2], is_strip_contiguous;
} looplift_planner;

/* The piece of a launch that travels furthest along the rows. */
LOOPLIFT_PLANNER const looplift_extent *looplift_main_extent(const looplift_planner *w, long k) {
  const looplift_extent *e, *best = &w->plan->extent[w->first[k]];
  for (e = best; e < &w->plan->extent[w->first[k + 1]]; e++)
    if (e->step[0] > best->step[0]) best = e;
  return best;
}
LOOPLIFT_PLANNER long looplift_travel(const looplift_planner *w, long k) {
  return looplift_max(looplift_main_extent(w, k)->step[0], 0) * w->plan->domain[k].count[0];
}
/* Lays a launch over the field that it has most of, or else spreads it over all positions. No choice is wrong. */
LOOPLIFT_PLANNER void looplift_place(looplift_planner *w, long k) {
  looplift_plan *plan = w->plan;
  looplift_skew *s = &plan->skew[k];
  looplift_piece *p, *best = 0;
  long i, axis, most = 0;
  for (p = &w->piece[w->first[k]]; p < &w->piece[w->first[k + 1]]; p++)
    for (i = 0; i < w->anchors; i++) {
      const long shared = looplift_overlap(&p->e, &w->anchor[i]->e);
      const long worth = shared * (p->e.step[0] || s->count[0] == 1 ? 4 : 1) * (1 + p->e.is_written);
      if (2 * shared >= p->e.end - p->e.begin || (!p->anchor && !p->e.step[0] && shared > -2 * w->anchor[i]->pitch))
        p->anchor = w->anchor[i];
      if (p->anchor == w->anchor[i] && (!best || worth > most)) best = p, most = worth;
    }
  for (axis = 0; axis < 2; axis++) {
    looplift_line a, b;
    b.step = 0;
    if (best) looplift_lines_of(best, best->anchor, (int)axis, &a, &b);
    if (b.step) {
      s->pace[axis] = looplift_max(1, a.step * b.pace / b.step);
      s->place[axis] = b.place + b.pace * looplift_floor(2 * (a.at - b.at) + a.length - b.length + b.step, 2 * b.step);
    } else {
      s->pace[axis] = w->anchors ? looplift_pieces(plan->high[axis] - plan->low[axis], s->count[axis] * w->unit[axis]) * w->unit[axis]
                                 : w->unit[axis];
      if (w->anchors && s->count[axis] * w->unit[axis] > 2 * (plan->high[axis] - plan->low[axis]))
        s->pace[axis] = looplift_max(1, (plan->high[axis] - plan->low[axis]) / s->count[axis]);
      s->place[axis] = plan->low[axis];
    }
    plan->low[axis] = looplift_min(plan->low[axis], s->place[axis]);
    plan->high[axis] = looplift_max(plan->high[axis], s->place[axis] + s->count[axis] * s->pace[axis]);
  }
  for (p = &w->piece[w->first[k]]; p < &w->piece[w->first[k + 1]]; p++)
    if (!p->anchor && p->e.step[0]) p->anchor = w->anchor[w->anchors++] = p;
}
/* The launch that travels furthest goes first, and its steps are the units of all positions. */
LOOPLIFT_PLANNER void looplift_place_all(looplift_planner *w) {
  looplift_plan *plan = w->plan;
  long k, i, largest = 0, pitch = 0, size;
  for (k = 0; k < plan->launches; k++) {
    const looplift_domain *d = &plan->domain[k], *best = &plan->domain[largest];
    w->first[k + 1] = w->first[k] + d->extents;
    if (looplift_travel(w, k) * (d->count[1] > 8 ? 2 : 1) > looplift_travel(w, largest) * (best->count[1] > 8 ? 2 : 1)) largest = k;
  }
  for (i = 0; i < 2; i++) w->unit[i] = looplift_max(1, looplift_main_extent(w, largest)->step[i]);
  if (plan->domain[largest].count[1] > 1) pitch = w->unit[0];
  w->is_strip_contiguous = plan->domain[largest].depth < 3;
  for (k = 0; k < plan->launches; k++) {
    looplift_skew *s = &plan->skew[k];
    const long *count = plan->domain[k].count, step = looplift_main_extent(w, k)->step[0];
    s->is_turned = step > 0 && step < pitch && step * count[0] <= pitch;
    s->count[0] = s->is_turned ? 1 : count[0], s->count[1] = count[!s->is_turned];
    for (i = w->first[k]; i < w->first[k + 1]; i++)
      w->piece[i].e = plan->extent[i], w->piece[i].of = s, looplift_make_piece(&w->piece[i], &plan->domain[k]);
  }
  looplift_place(w, largest);
  for (size = 2 * looplift_travel(w, largest) + 1; size > 0;)
    for (size /= 4, k = 0; k < plan->launches; k++)
      if (!plan->skew[k].pace[0] && looplift_travel(w, k) >= size) looplift_place(w, k);
}
/* Holds launch k back behind those from `first` on that it depends on. */
LOOPLIFT_PLANNER void looplift_hold_back(looplift_planner *w, long first, long k) {
  const long ring = w->plan->high[0] - w->plan->low[0];
  looplift_skew *s = &w->plan->skew[k];
  const looplift_piece *p, *q;
  long least[2], most[2];
  s->lag[0] = s->lag[1] = s->lead = 0;
  for (p = &w->piece[w->first[k]]; p < &w->piece[w->first[k + 1]]; p++)
    for (q = &w->piece[w->first[first]]; q < &w->piece[w->first[k]]; q++)
      if ((p->e.is_written || q->e.is_written) && looplift_overlap(&p->e, &q->e) > 0 &&
          looplift_distance(p, q, 0, &least[0], &most[0]) && looplift_distance(p, q, 1, &least[1], &most[1])) {
        const long wrap = 2 * least[0] > ring ? -ring : 2 * most[0] < -ring ? ring : 0;
        s->lag[0] = looplift_max(s->lag[0], q->of->lag[0] + most[0] + wrap);
        s->lead = looplift_max(s->lead, q->of->lead - least[0] - wrap);
        s->lag[1] = looplift_max(s->lag[1], q->of->lag[1] + most[1]);
      }
}
/* What a segment needs in the cache with whole rows, and what each further position adds; and the bytes of its fields,
   and that its launches would move one by one. */
typedef struct { double live, density, fields, moved; } looplift_load;
LOOPLIFT_PLANNER void looplift_add_load(looplift_planner *w, long first, long k, looplift_load *load) {
  looplift_piece *p;
  for (p = &w->piece[w->first[k]]; p < &w->piece[w->first[k + 1]]; p++) {
    const looplift_line l = looplift_line_of(p, 0);
    looplift_piece *field = p->anchor;
    long at;
    if (!field || !l.step || l.count <= 8) continue;
    at = l.at + l.step * looplift_floor(w->plan->low[0] - p->of->lag[0] - l.place, l.pace);
    if (field->used_by <= first) {
      field->live[0] = field->live[1] = at;
      load->density += (double)l.step / (double)l.pace, load->fields += (double)(field->e.end - field->e.begin);
    }
    if (field->used_by <= k) load->moved += (double)(l.count * looplift_min(l.length, l.step));
    load->live -= (double)(field->live[1] - field->live[0]);
    field->live[0] = looplift_min(field->live[0], at), field->live[1] = looplift_max(field->live[1], at + l.length);
    load->live += (double)(field->live[1] - field->live[0]), field->used_by = k + 1;
  }
}
/* Takes launches for as long as the threads' parts stay apart, and a strip of columns that is wide enough to be prefetched
   fits in the cache. */
LOOPLIFT_PLANNER looplift_segment looplift_next_segment(looplift_planner *w, long first) {
  const looplift_plan *plan = w->plan;
  const long rows = plan->high[0] - plan->low[0], columns = plan->high[1] - plan->low[1];
  const long narrowest = w->is_strip_contiguous ? LOOPLIFT_STRIP_BYTES : LOOPLIFT_STRIP_BYTES / 512 * w->unit[1] + 1;
  looplift_load load = {0, 0, 0, 0};
  looplift_segment done = {0, 0, 0, 0, {0, 0}, 0}, next = done;
  long i;
  for (i = 0; i < w->anchors; i++) w->anchor[i]->used_by = 0;
  for (next.end = first + 1; next.end <= plan->launches; done = next, next.end++) {
    const looplift_skew *s = &plan->skew[next.end - 1];
    long reach, widest;
    looplift_hold_back(w, first, next.end - 1), looplift_add_load(w, first, next.end - 1, &load);
    for (i = 0; i < 2; i++) next.lag[i] = looplift_max(next.lag[i], s->lag[i]);
    next.lead = looplift_max(next.lead, s->lead), reach = 2 * looplift_max(next.lag[0], next.lead) + 1;
    next.strips = 1 + (long)(load.live / (double)plan->room);
    widest = looplift_max(1, columns / looplift_max(narrowest, 2 * next.lag[1]));
    /* Data that is in the cache anyway only saves barriers, so little of it may change threads. */
    if (done.end && (reach * (load.fields > (double)(plan->room * plan->threads) ? 1 : 3) > rows / plan->threads ||
                     next.strips > widest || load.moved > load.fields * (double)(plan->passes ? plan->passes : next.strips > 1 ? 16 : 64)))
      break;
    next.strips = looplift_min(next.strips, widest);
    next.parts = plan->threads * looplift_max(1, looplift_min(LOOPLIFT_PARTS_A_THREAD, rows / plan->threads / (8 * reach)));
    next.height = w->unit[0] * looplift_max(LOOPLIFT_LEAST_HEIGHT, (long)((double)(plan->room * next.strips) / (8 * load.density * (double)w->unit[0] + 1)));
  }
  return done;
}
LOOPLIFT_PLANNER void looplift_make_plan(looplift_plan *plan) {
  looplift_planner w;
  looplift_segment *segment = plan->segment = (looplift_segment *)looplift_cleared(plan->launches, sizeof *segment);
  long first;
  plan->skew = (looplift_skew *)looplift_cleared(plan->launches, sizeof *plan->skew);
  w.plan = plan, w.anchors = 0, w.first = (long *)looplift_cleared(plan->launches, sizeof *w.first);
  w.piece = (looplift_piece *)looplift_cleared(plan->extents, sizeof *w.piece);
  w.anchor = (looplift_piece **)looplift_cleared(plan->extents, sizeof *w.anchor);
  looplift_place_all(&w);
  for (first = 0; first < plan->launches; first = segment++->end) *segment = looplift_next_segment(&w, first);
  __builtin_free(w.first), __builtin_free(w.piece), __builtin_free(w.anchor);
}
