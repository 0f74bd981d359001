/* Added by looplift. While a region runs, its keeper lists the blocks of memory that are mapped. The
   device's copy of a block is right, once the ranges lent to the host have been sent back. The host's
   copy is right outside the block's stale range. */
enum {
  LOOPLIFT_READ = 0, LOOPLIFT_WRITE = 1, LOOPLIFT_OVERWRITE = 3, LOOPLIFT_EVICT = 4, LOOPLIFT_FORGET = 6,
  LOOPLIFT_NO_COPY = 2, LOOPLIFT_SHARED = 8, LOOPLIFT_FLOATS = 16, LOOPLIFT_INTEGERS = 32, LOOPLIFT_ANY = 48,
  LOOPLIFT_BRIEFLY = 64, LOOPLIFT_CONFINED = 128, LOOPLIFT_BLANK = 256, LOOPLIFT_CHANGED = 512,
  LOOPLIFT_APART = 1 << 14, LOOPLIFT_CLAIM_ALL = 1 << 15, LOOPLIFT_PINNED = 1 << 30
};
typedef struct { looplift_range range; int how; } looplift_loan;
typedef struct { const void *array; int how; } looplift_note;
typedef struct {
  looplift_range all, stale, fetched;
  const void *array;
  int how, growths;
  long visits;
} looplift_block;
/* What an inspection has seen. */
typedef struct looplift_finding {
  struct looplift_finding *next;
  long *values, inputs, credit;
  looplift_range *input;
  int is_valid;
  /* The rows that it has listed and then their runs, and in order the ranges of them that it has read. */
  void *rows;
  looplift_range *load;
  long row_count, runs, loads;
  int is_attached; /* The device's tables lead to them. */
} looplift_finding;
enum {
  LOOPLIFT_ON_BORROW, LOOPLIFT_ON_FETCH, LOOPLIFT_ON_LAUNCH, LOOPLIFT_ON_CHANGE, LOOPLIFT_ON_UNMAP, LOOPLIFT_ON_PAUSE,
  LOOPLIFT_ON_DISCARD, LOOPLIFT_ON_CLOSE, LOOPLIFT_ON_FENCE
};
typedef struct looplift_keeper {
  looplift_block *block; /* By address. */
  looplift_loan *lent, *shared;
  long blocks, loans, shares;
  const looplift_note *notes;
  looplift_range filled; /* Blank arrays in here may have been given contents. */
  double repeats; /* How often a kernel may run, if it has to earn its copies. */
  /* Set if MPI has a say in what moves. It returns whether it has seen to a fetch itself. */
  int (*watch)(struct looplift_keeper *, int event, looplift_range, int how);
  void *watched;
  /* Set once a launch has been queued. */
  void (*follow)(struct looplift_keeper *, int event, looplift_range, int how);
  void *chain;
  /* What tuning has chosen for chains, or 0; and how the tuner knows them, if it may try others. */
  long tile_bytes, passes;
  const char *described;
  int (*tries)(struct looplift_keeper *, void *partials, long parts, long stride);
  const char *wanted, *wanted_in; /* The function whose caller can wait for its result. */
  int lacks_room; /* A kernel's data has not fitted on the device. */
  looplift_finding *findings;
  void *frame; /* Of the function with the region. */
} looplift_keeper;
typedef struct { looplift_keeper *keeper; long shares; } looplift_scope;
#ifdef __cplusplus
extern "C" {
#endif
extern __thread looplift_keeper *looplift_kept3;
__attribute__((weak, visibility("default"))) __thread looplift_keeper *looplift_kept3;
#ifdef __cplusplus
}
#endif

LOOPLIFT_HELPER int looplift_tell(looplift_keeper *k, int event, looplift_range r, int how) {
  if (k && k->follow) k->follow(k, event, r, how);
  return k && k->watch && k->watch(k, event, r, how);
}
LOOPLIFT_HELPER void looplift_end_chain(void) { looplift_tell(looplift_kept3, LOOPLIFT_ON_FENCE, looplift_from_to(0, 0), 0); }
LOOPLIFT_HELPER void looplift_outdate(looplift_keeper *k, looplift_range r) {
  looplift_finding *f;
  long i, high;
  for (f = k->findings; f; f = f->next) {
    for (i = 0; i < f->inputs; i++) f->is_valid &= !looplift_meet(f->input[i], r);
    for (i = 0, high = f->is_valid ? f->loads : 0; i < high;)
      if (f->load[(i + high) / 2].end > r.begin) high = (i + high) / 2;
      else i = (i + high) / 2 + 1;
    if (i < f->loads && looplift_meet(f->load[i], r)) f->is_valid = 0;
    f->is_attached &= f->is_valid;
  }
}
/* The host may change any table of pointers. */
LOOPLIFT_HELPER void looplift_outdate_tables(void) {
  looplift_finding *f;
  for (f = looplift_kept3 ? looplift_kept3->findings : 0; f; f = f->next)
    if (f->rows) f->is_valid = f->is_attached = 0;
}
/* A block is about to leave its place on the device. */
LOOPLIFT_HELPER void looplift_release(looplift_keeper *k, looplift_block *b) {
  looplift_finding *f;
  looplift_tell(k, LOOPLIFT_ON_UNMAP, b->all, 0);
  for (f = k->findings; f && (b->how & LOOPLIFT_PINNED); f = f->next) f->is_attached = 0;
}
/* The first block that ends after an address. */
LOOPLIFT_HELPER long looplift_find(const looplift_keeper *k, __UINTPTR_TYPE__ address) {
  long low = 0, high = k->blocks;
  while (low < high) {
    const long middle = (low + high) / 2;
    if (k->block[middle].all.end > address) high = middle;
    else low = middle + 1;
  }
  return low;
}
/* Copies as much of a range as is mapped. */
LOOPLIFT_HELPER void looplift_move(looplift_keeper *k, looplift_range r, int to_device) {
  long i;
  for (i = looplift_find(k, r.begin); i < k->blocks && looplift_meet(k->block[i].all, r); i++) {
    const looplift_range part = looplift_both(k->block[i].all, r);
    if (to_device || !looplift_tell(k, LOOPLIFT_ON_FETCH, part, 0)) looplift_update(part, to_device);
  }
}
/* Makes the host's copy of a part of a block right, or takes it to be. */
LOOPLIFT_HELPER void looplift_fetch(looplift_keeper *k, looplift_block *b, looplift_range r, int copies) {
  long i;
  r = looplift_both(r, b->stale);
  if (r.begin == r.end || looplift_holds(b->fetched, r)) return;
  for (i = 0; copies && i < k->loans; i++) looplift_move(k, looplift_both(k->lent[i].range, r), 1);
  if (copies) looplift_move(k, r, 0);
  b->fetched = r.begin <= b->fetched.end && b->fetched.begin <= r.end ? looplift_hull(b->fetched, r) : r;
  if (b->fetched.begin <= b->stale.begin) b->stale = looplift_from_to(b->fetched.end, b->stale.end);
  else if (b->fetched.end >= b->stale.end) b->stale.end = b->fetched.begin;
}
LOOPLIFT_HELPER void looplift_unmap(looplift_keeper *k, long i, int copies) {
  looplift_block *b = &k->block[i];
  looplift_release(k, b);
  /* A guess may have joined it to another array, which goes on. */
  if (copies || (b->how & LOOPLIFT_GUESS)) looplift_fetch(k, b, b->all, 1), k->filled = looplift_hull(k->filled, b->all);
  looplift_drop_twins(b->all);
  LOOPLIFT_DATA(LOOPLIFT_DO_EXIT, b->all.begin, b->all.end - b->all.begin);
  __builtin_memmove(b, b + 1, (__SIZE_TYPE__)(--k->blocks - i) * sizeof *b);
}
LOOPLIFT_HELPER void looplift_lend(looplift_loan **list, long *count, looplift_range r, int how) {
  *list = (looplift_loan *)looplift_longer(*list, *count, (long)sizeof **list);
  (*list)[*count].range = r, (*list)[(*count)++].how = how;
}
LOOPLIFT_HELPER void looplift_borrow_range(looplift_keeper *k, looplift_range r, int how) {
  const int saved = *looplift_errno();
  long i = looplift_find(k, r.begin);
  looplift_tell(k, LOOPLIFT_ON_BORROW, r, how);
  if (how & LOOPLIFT_SHARED) looplift_lend(&k->shared, &k->shares, r, how);
  if (how & (LOOPLIFT_WRITE | LOOPLIFT_EVICT)) k->filled = looplift_hull(k->filled, r), looplift_outdate(k, r);
  while (i < k->blocks && looplift_meet(k->block[i].all, r)) {
    looplift_block *b = &k->block[i];
    looplift_range part = looplift_both(b->all, r), *last = k->loans ? &k->lent[k->loans - 1].range : 0;
    if (how & LOOPLIFT_EVICT) {
      looplift_unmap(k, i, !(how & LOOPLIFT_NO_COPY));
      continue;
    }
    i++;
    if (b->visits < 0 || ((how & LOOPLIFT_ANY) && !(how & b->how & LOOPLIFT_ANY))) continue;
    /* So many small copies cost more than one of the whole block. */
    if (++b->visits > 256 && b->visits > (long)((b->all.end - b->all.begin) / 16384)) {
      looplift_fetch(k, b, part = b->all, 1);
      if (how & LOOPLIFT_WRITE) b->visits = -1;
    }
    looplift_fetch(k, b, part, !(how & LOOPLIFT_NO_COPY));
    if (!(how & LOOPLIFT_WRITE)) continue;
    if (last && last->begin <= part.end && part.begin <= last->end) *last = looplift_hull(*last, part);
    else looplift_lend(&k->lent, &k->loans, part, how);
  }
  *looplift_errno() = saved;
}
/* Host code is about to use array[first:length]. */
LOOPLIFT_ENTRY void looplift_borrow(const volatile void *array, long first, long length, __SIZE_TYPE__ size, int how) {
  const __UINTPTR_TYPE__ begin = (__UINTPTR_TYPE__)array + (__UINTPTR_TYPE__)first * size;
  if (looplift_kept3 && length > 0)
    looplift_borrow_range(looplift_kept3, looplift_from_to(begin, begin + (__UINTPTR_TYPE__)length * size), how);
}
LOOPLIFT_ENTRY void looplift_borrow_all(int how) {
  if (looplift_kept3) looplift_borrow_range(looplift_kept3, looplift_everything(), how);
}
/* What lies past the end of an array may change unnoticed, so only that array may find it mapped. */
LOOPLIFT_HELPER void looplift_drop_guesses(looplift_keeper *k, looplift_range r, const void *array) {
  looplift_range part;
  while (k && r.begin < r.end) {
    const looplift_twin *t = looplift_next_part(&r, &part);
    const long i = looplift_find(k, part.begin);
    if (t && (t->how & LOOPLIFT_GUESS) && t->array != array && i < k->blocks && looplift_meet(k->block[i].all, part))
      looplift_unmap(k, i, 1);
  }
}
#define LOOPLIFT_BORROW(x, how) looplift_borrow(&(x), 0, 1, sizeof(x), how)
/* Unmaps all but the blocks with one of these flags, and hides the keeper until the scope ends. */
LOOPLIFT_HELPER void looplift_pause(int spared) {
  looplift_keeper *k = looplift_kept3;
  const int saved = *looplift_errno();
  long i;
  if (!k) return;
  looplift_tell(k, LOOPLIFT_ON_PAUSE, looplift_everything(), spared);
  for (i = k->blocks; i-- > 0;)
    if (!(k->block[i].how & spared)) looplift_unmap(k, i, 1);
  if (spared != LOOPLIFT_ANY) k->filled = looplift_everything(), looplift_outdate(k, k->filled), looplift_end_claims();
  looplift_kept3 = 0, *looplift_errno() = saved;
}
/* A function in another file has a marker if it was translated to use this keeper. */
LOOPLIFT_HELPER void looplift_expect(const void *(*marker)(void)) {
  if (!marker || marker() != (const void *)&looplift_kept3) looplift_pause(0);
}
LOOPLIFT_HELPER looplift_scope looplift_begin_scope(void) {
  looplift_scope s;
  s.keeper = looplift_kept3, s.shares = s.keeper ? s.keeper->shares : 0;
  return s;
}
LOOPLIFT_HELPER void looplift_end_scope(const looplift_scope *s) {
  looplift_keeper *k = looplift_kept3 = s->keeper;
  while (k && k->shares > s->shares) {
    const looplift_loan loan = k->shared[--k->shares];
    if (loan.how & LOOPLIFT_WRITE) looplift_borrow_range(k, loan.range, LOOPLIFT_OVERWRITE);
  }
}
#define LOOPLIFT_SCOPE(name) \
  looplift_scope name __attribute__((cleanup(looplift_end_scope), unused)) = looplift_begin_scope()
/* A region inside another uses the keeper of that one. */
LOOPLIFT_HELPER looplift_keeper *looplift_open(looplift_keeper *k, const looplift_note *notes, void *frame) {
  if (looplift_kept3) return 0;
  __builtin_memset(k, 0, sizeof *k);
  k->notes = notes, k->frame = frame;
  return looplift_kept3 = k;
}
LOOPLIFT_HELPER void looplift_close(looplift_keeper *const *own) {
  looplift_finding *f;
  if (!*own) return;
  looplift_kept3 = *own;
  looplift_pause(0);
  looplift_tell(*own, LOOPLIFT_ON_CLOSE, looplift_from_to(0, 0), 0);
  __builtin_free((*own)->block), __builtin_free((*own)->lent), __builtin_free((*own)->shared);
  while ((f = (*own)->findings) != 0) (*own)->findings = f->next, __builtin_free(f->rows), __builtin_free(f);
}
#define LOOPLIFT_REGION(notes) \
  looplift_keeper looplift_own, *looplift_opened __attribute__((cleanup(looplift_close), unused)) = \
      looplift_open(&looplift_own, notes, __builtin_frame_address(0))
/* What kernels have left in this array is not needed. */
LOOPLIFT_HELPER void looplift_discard(const void *array) {
  looplift_keeper *k = looplift_kept3;
  long i;
  looplift_tell(k, LOOPLIFT_ON_DISCARD, looplift_from_to((__UINTPTR_TYPE__)array, 0), 0);
  for (i = 0; k && i < k->blocks; i++)
    if (k->block[i].array == array) k->block[i].stale = looplift_from_to(0, 0);
}
