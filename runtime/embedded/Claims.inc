/* Added by looplift. OpenMP has one table of mappings for all threads, so a thread claims a range before it maps
   it. Those that want overlapping ranges take turns, in the order in which they ask. */
typedef struct { looplift_range range; const void *thread; int device, is_granted; } looplift_claim;
typedef struct { looplift_claim *each; long count; char lock; } looplift_claim_list;
#ifdef __cplusplus
extern "C" {
#endif
extern looplift_claim_list looplift_claims;
__attribute__((weak, visibility("default"))) looplift_claim_list looplift_claims;
#ifdef __cplusplus
}
#endif
extern int looplift_sleep(unsigned) __asm__("usleep");
LOOPLIFT_HELPER void looplift_lock(void) {
  while (__atomic_test_and_set(&looplift_claims.lock, __ATOMIC_ACQUIRE)) looplift_sleep(0);
}
LOOPLIFT_HELPER void looplift_unlock(void) { __atomic_clear(&looplift_claims.lock, __ATOMIC_RELEASE); }
/* Asks for a range, under the lock. Past some number, a thread asks for all that lies between its ranges. */
LOOPLIFT_HELPER void looplift_ask(looplift_range r) {
  looplift_claim c;
  long i, own = 0;
  c.range = r, c.thread = &looplift_twins, c.device = looplift_gpu(), c.is_granted = 0;
  for (i = 0; i < looplift_claims.count; i++) {
    const looplift_claim *old = &looplift_claims.each[i];
    if (old->thread != c.thread) continue;
    if (looplift_holds(old->range, r)) return;
    c.range = looplift_hull(c.range, old->range), own++;
  }
  if (r.begin == r.end) return;
  if (own < 256) c.range = r;
  looplift_claims.each = (looplift_claim *)looplift_longer(looplift_claims.each, looplift_claims.count, (long)sizeof c);
  looplift_claims.each[looplift_claims.count++] = c;
}
/* Grants all that the thread has asked for, or nothing. One that holds a range goes ahead of those that wait. */
LOOPLIFT_HELPER int looplift_grant(void) {
  looplift_claim *const all = looplift_claims.each;
  const long count = looplift_claims.count;
  long i, j;
  int holds_any = 0;
  for (i = 0; i < count; i++) holds_any |= all[i].thread == &looplift_twins && all[i].is_granted;
  for (i = 0; i < count; i++)
    for (j = 0; j < count && all[i].thread == &looplift_twins && !all[i].is_granted; j++)
      if (all[j].thread != all[i].thread && all[j].device == all[i].device && looplift_meet(all[j].range, all[i].range) &&
          (all[j].is_granted || (j < i && !holds_any)))
        return 0;
  for (i = 0; i < count; i++) all[i].is_granted |= all[i].thread == &looplift_twins;
  return 1;
}
/* Gives up the lock, and returns whether the thread has what it has asked for. */
LOOPLIFT_HELPER int looplift_await(int is_patient) {
  int is_granted;
  while (!(is_granted = looplift_grant()) && is_patient) looplift_unlock(), looplift_sleep(100), looplift_lock();
  looplift_unlock();
  return is_granted;
}
/* With no list, it claims all memory. */
LOOPLIFT_HELPER void looplift_claim_spans(const looplift_span *const *spans) {
  if (!looplift_has_own_memory()) return;
  looplift_lock();
  if (!spans) looplift_ask(looplift_everything());
  for (; spans && *spans; spans++) looplift_ask(looplift_range_of(*spans));
  looplift_await(1);
}
LOOPLIFT_HELPER void looplift_end_claims(void) {
  long i, kept = 0;
  looplift_lock();
  for (i = 0; i < looplift_claims.count; i++)
    if (looplift_claims.each[i].thread != &looplift_twins) looplift_claims.each[kept++] = looplift_claims.each[i];
  if ((looplift_claims.count = kept) == 0) __builtin_free(looplift_claims.each), looplift_claims.each = 0;
  looplift_unlock();
}
