/* What a kernel needs on the device, and the part of that which is known to exist. A list of these ends with no span,
   and flags that are for all of it. */
typedef struct { const looplift_span *span, *known; int how; } looplift_need;
LOOPLIFT_HELPER void looplift_copy_on_device(char *to, char *from, long bytes) {
  long i;
  LOOPLIFT_BEGIN_KERNEL;
  #pragma omp target teams distribute parallel for map(alloc: to[0:bytes], from[0:bytes])
  for (i = 0; i < bytes; i++) to[i] = from[i];
  LOOPLIFT_END_KERNEL;
}
/* Maps a range as one block with those that it overlaps. A mapping cannot grow, so their contents
   wait in another part of the device's memory. */
LOOPLIFT_HELPER void looplift_map(looplift_keeper *k, looplift_range r, looplift_range known, const void *array, int how) {
  const long first = looplift_find(k, r.begin);
  const looplift_note *note;
  looplift_block b, *old;
  __UINTPTR_TYPE__ done;
  char *bytes, *held = 0;
  looplift_range all = r;
  long i, count = 0, size;
  int is_plain, growths = 0, goes_home = 0, is_one_array = 1;
  if (first < k->blocks && looplift_holds(k->block[first].all, r)) return;
  for (i = first; i < k->blocks && looplift_meet(k->block[i].all, r); i++) {
    all = looplift_hull(all, k->block[i].all), growths += k->block[i].growths + 1;
    goes_home |= k->block[i].how & LOOPLIFT_GUESS, is_one_array &= k->block[i].array == array;
  }
  if (growths && !goes_home && looplift_has_own_memory()) {
    if (!(held = (char *)__builtin_malloc(all.end - all.begin))) __builtin_abort();
    /* A guess may have taken in that memory. */
    i = looplift_find(k, (__UINTPTR_TYPE__)held);
    goes_home = i < k->blocks && k->block[i].all.begin < (__UINTPTR_TYPE__)held + (all.end - all.begin);
  }
  if (goes_home) {
    while (first < k->blocks && looplift_meet(k->block[first].all, r)) looplift_unmap(k, first, 1);
    __builtin_free(held), held = 0, how &= ~LOOPLIFT_NO_COPY;
    /* Otherwise two kernels would take turns to map their parts. */
    if (is_one_array) r = all;
  }
  __builtin_memset(&b, 0, sizeof b);
  b.all = r, b.array = array, b.growths = growths, b.how = how & (LOOPLIFT_ANY | LOOPLIFT_BRIEFLY);
  for (note = k->notes; note && note->array; note++)
    if (note->array == array) b.how |= note->how;
  if ((b.how & LOOPLIFT_BLANK) && !looplift_meet(k->filled, r)) how |= LOOPLIFT_NO_COPY;
  k->block = (looplift_block *)looplift_longer(k->block, k->blocks, (long)sizeof b);
  for (old = k->block + first; first + count < k->blocks && looplift_meet(old[count].all, r); count++) {
    looplift_release(k, &old[count]);
    b.all = looplift_hull(b.all, old[count].all), b.stale = looplift_hull(b.stale, old[count].stale);
    b.how |= old[count].how;
    if (old[count].array != array) b.array = 0;
  }
  if (!looplift_holds(known, r)) b.how = (b.how | LOOPLIFT_GUESS) & ~LOOPLIFT_CONFINED;
  if (how & LOOPLIFT_NO_COPY) how |= LOOPLIFT_UNSET;
  is_plain = count == 0 && !(how & (LOOPLIFT_UNSET | LOOPLIFT_TWIN)) && !(b.how & LOOPLIFT_GUESS);
  bytes = (char *)b.all.begin, size = (long)(b.all.end - b.all.begin);
  if (held) LOOPLIFT_DATA(LOOPLIFT_DO_ENTER, held, size);
  for (i = 0; i < count; i++) {
    char *part = (char *)old[i].all.begin;
    if (held) looplift_copy_on_device(held + (part - bytes), part, (long)(old[i].all.end - old[i].all.begin));
    LOOPLIFT_DATA(LOOPLIFT_DO_EXIT, part, old[i].all.end - old[i].all.begin);
  }
  LOOPLIFT_DATA(LOOPLIFT_DO_ENTER | (is_plain ? LOOPLIFT_TO : 0), bytes, size);
  for (i = 0, done = b.all.begin; !is_plain && i <= count; i++) {
    const looplift_range next = i < count ? old[i].all : looplift_from_to(b.all.end, 0);
    char *part = (char *)next.begin;
    looplift_upload(looplift_from_to(done, next.begin), known, array ? array : k, how);
    if (held && i < count) looplift_copy_on_device(part, held + (part - bytes), (long)(next.end - next.begin));
    done = next.end;
  }
  if (held) LOOPLIFT_DATA(LOOPLIFT_DO_EXIT, held, size);
  __builtin_free(held);
  __builtin_memmove(old + 1, old + count, (__SIZE_TYPE__)(k->blocks - first - count) * sizeof b);
  *old = b, k->blocks += 1 - count;
}
/* Notes that a kernel is going to write a range. */
LOOPLIFT_HELPER void looplift_change(looplift_keeper *k, looplift_range r) {
  long i = looplift_find(k, r.begin);
  looplift_tell(k, LOOPLIFT_ON_CHANGE, r, 0), looplift_outdate(k, r);
  if (i == k->blocks || !looplift_meet(k->block[i].all, r)) {
    k->filled = looplift_hull(k->filled, r);
    return;
  }
  k->block[i].stale = looplift_hull(k->block[i].stale, r), k->block[i].fetched = looplift_from_to(0, 0);
  for (i = 0; i < k->shares; i++)
    if (looplift_meet(k->shared[i].range, r)) k->shared[i].how |= LOOPLIFT_CHANGED;
}
/* A lone element may be a variable, whose end nobody notes. */
LOOPLIFT_HELPER int looplift_is_brief(const looplift_need *n) {
  return (n->how & LOOPLIFT_BRIEFLY) || (n->span->length == 1 && n->span->size <= 256);
}
LOOPLIFT_HELPER int looplift_is_kept(const looplift_keeper *k, looplift_range r) {
  const long i = looplift_find(k, r.begin);
  return r.begin == r.end || (i < k->blocks && looplift_holds(k->block[i].all, r));
}
LOOPLIFT_HELPER int looplift_claim_needs(const looplift_keeper *k, const looplift_need *n, int is_patient) {
  if (!looplift_has_own_memory()) return 1;
  looplift_lock();
  for (; n->span; n++)
    if ((n->how & LOOPLIFT_TWIN) && !looplift_is_kept(k, looplift_range_of(n->span))) looplift_ask(looplift_range_of(n->span));
  if (n->how & LOOPLIFT_CLAIM_ALL) looplift_ask(looplift_everything());
  return looplift_await(is_patient);
}
__attribute__((weak)) int looplift_has_mpi(int *) __asm__("PMPI_Initialized");
/* Nobody waits while holding a claim. With MPI, the holder may itself be waiting for a message of this thread's. */
LOOPLIFT_HELPER int looplift_take_turn(const looplift_keeper *k, const looplift_need *needs) {
  if (looplift_claim_needs(k, needs, 0)) return 1;
  looplift_borrow_all(LOOPLIFT_EVICT), looplift_end_claims();
  if (looplift_claim_needs(k, needs, !looplift_has_mpi)) return 1;
  looplift_end_claims();
  return 0;
}
/* A test for room takes some for a moment, which another thread may have counted on. */
LOOPLIFT_HELPER int looplift_take_all_memory(void) {
  const looplift_need all = {0, 0, LOOPLIFT_CLAIM_ALL};
  return looplift_take_turn(looplift_kept3, &all);
}
/* Needs that overlap are mapped as one. Beside a guess, a second mapping would end the first. */
LOOPLIFT_HELPER void looplift_map_need(looplift_keeper *k, const looplift_need *needs, const looplift_need *n, int how) {
  looplift_range r = looplift_range_of(n->span), known = looplift_range_of(n->known);
  const looplift_need *other;
  long i;
  if (r.begin == r.end || (how & LOOPLIFT_APART)) return;
  for (i = 0; (other = &needs[i++])->span;) {
    const looplift_range more = looplift_range_of(other->span);
    if (other == n || !looplift_meet(more, r)) continue;
    how = (how & ~LOOPLIFT_NO_COPY) | (other->how & LOOPLIFT_ANY);
    if (looplift_holds(r, more) || (other->how & LOOPLIFT_APART)) continue;
    if (looplift_holds(known, r) && looplift_holds(looplift_range_of(other->known), more)) known = looplift_hull(r, more);
    if (other->how / LOOPLIFT_GRAIN != how / LOOPLIFT_GRAIN) how = how % LOOPLIFT_GRAIN + LOOPLIFT_GRAIN;
    r = looplift_hull(r, more), i = 0;
  }
  looplift_map(k, r, known, n->span->array, how);
}
LOOPLIFT_HELPER void looplift_unmap_brief(looplift_keeper *k) {
  long i;
  for (i = k->blocks; i-- > 0;)
    if (k->block[i].how & LOOPLIFT_BRIEFLY) looplift_unmap(k, i, 1);
}
/* Gets the device ready for a kernel, whose own directives then find their sections there, or map the
   brief ones. Returns 0 outside a region. */
LOOPLIFT_ENTRY int looplift_keep(const looplift_need *needs) {
  looplift_keeper *k = looplift_kept3;
  const looplift_need *n;
  long i;
  int care = 0;
  if (!k) return 0;
  if (k->follow) k->follow(k, LOOPLIFT_ON_LAUNCH, looplift_everything(), 0);
  looplift_unmap_brief(k);
  for (n = needs; n->span; n++) {
    care |= (n->how & (LOOPLIFT_TWIN | LOOPLIFT_COMPARE)) | (n->known != n->span);
    looplift_drop_guesses(k, looplift_range_of(n->span), n->how & LOOPLIFT_APART ? 0 : n->span->array);
  }
  looplift_drop_guesses(k, looplift_from_to((__UINTPTR_TYPE__)looplift_stack_end(), (__UINTPTR_TYPE__)k->frame), 0);
  if (((care | n->how) & ((int)LOOPLIFT_TWIN | LOOPLIFT_CLAIM_ALL)) && !looplift_take_turn(k, needs)) return 0;
  for (; k->loans > 0; k->loans--) looplift_move(k, k->lent[k->loans - 1].range, 1);
  for (i = 0; i < k->shares; i++)
    if (k->shared[i].how & LOOPLIFT_WRITE) looplift_move(k, k->shared[i].range, 1);
  for (i = 0; i < k->blocks; i++) k->block[i].visits = 0;
  /* A window that slides along an array must not drag all of it along. */
  for (n = needs; n->span; n++) {
    const looplift_range r = looplift_range_of(n->span);
    i = looplift_find(k, r.begin);
    if (i < k->blocks && k->block[i].growths > 16 && looplift_meet(k->block[i].all, r) &&
        !looplift_holds(k->block[i].all, r))
      looplift_unmap(k, i, 1);
  }
  for (n = needs; n->span; n++)
    if (!looplift_is_brief(n)) looplift_map_need(k, needs, n, n->how);
  for (n = needs; n->span; n++) {
    const looplift_range r = looplift_range_of(n->span);
    i = looplift_find(k, r.begin);
    if (looplift_is_brief(n) && !(n->how & LOOPLIFT_APART) && i < k->blocks &&
        ((n->how & LOOPLIFT_BRIEFLY) || !looplift_holds(k->block[i].all, r)))
      while (i < k->blocks && looplift_meet(k->block[i].all, r)) looplift_unmap(k, i, 1);
  }
  /* The kernel's own directives know nothing of twins. */
  for (n = needs; care && n->span; n++) looplift_map_need(k, needs, n, n->how | LOOPLIFT_BRIEFLY);
  looplift_tell(k, LOOPLIFT_ON_LAUNCH, looplift_everything(), 0);
  for (n = needs; n->span; n++) {
    if (n->how & LOOPLIFT_COMPARE) looplift_add_twins(looplift_range_of(n->span), n->span->array, n->how);
    if (n->how & LOOPLIFT_WRITE) looplift_change(k, looplift_range_of(n->span));
  }
  return 1;
}
/* Statements that are under way, around the call, see what the kernel has written. */
LOOPLIFT_ENTRY void looplift_launched(void) {
  looplift_keeper *k = looplift_kept3;
  long i;
  looplift_unmap_brief(k);
  for (i = 0; i < k->shares; i++) {
    looplift_loan *loan = &k->shared[i];
    if (loan->how & LOOPLIFT_CHANGED) looplift_move(k, loan->range, 0);
    loan->how &= ~LOOPLIFT_CHANGED;
    if (loan->how & LOOPLIFT_EVICT) looplift_borrow_range(k, loan->range, LOOPLIFT_EVICT);
  }
}
