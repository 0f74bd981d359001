/* Added by looplift. A range is the bytes [begin, end) of the host's memory. */
#define LOOPLIFT_HELPER __attribute__((unused)) static
/* Called at each launch. Inlining it there only makes builds slow. */
#define LOOPLIFT_ENTRY __attribute__((noinline)) LOOPLIFT_HELPER
typedef struct { __UINTPTR_TYPE__ begin, end; } looplift_range;
LOOPLIFT_HELPER looplift_range looplift_from_to(__UINTPTR_TYPE__ begin, __UINTPTR_TYPE__ end) {
  looplift_range r;
  r.begin = begin, r.end = end < begin ? begin : end;
  return r;
}
LOOPLIFT_HELPER looplift_range looplift_both(looplift_range a, looplift_range b) {
  return looplift_from_to(a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end);
}
LOOPLIFT_HELPER looplift_range looplift_hull(looplift_range a, looplift_range b) {
  if (a.begin == a.end || b.begin == b.end) return a.begin == a.end ? b : a;
  return looplift_from_to(a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end);
}
LOOPLIFT_HELPER int looplift_meet(looplift_range a, looplift_range b) {
  a = looplift_both(a, b);
  return a.begin < a.end;
}
LOOPLIFT_HELPER int looplift_holds(looplift_range a, looplift_range b) { return a.begin <= b.begin && b.end <= a.end; }
LOOPLIFT_HELPER looplift_range looplift_everything(void) { return looplift_from_to(0, ~(__UINTPTR_TYPE__)0); }
LOOPLIFT_HELPER looplift_range looplift_range_of(const looplift_span *s) {
  return looplift_from_to(looplift_begin(*s), s->length > 0 ? looplift_end(*s) : 0);
}
/* Makes room for one more item in a list. */
LOOPLIFT_HELPER void *looplift_longer(void *list, long count, long size) {
  if (count & (count - 1)) return list;
  list = __builtin_realloc(list, (__SIZE_TYPE__)((2 * count + 1) * size));
  if (!list) __builtin_abort();
  return list;
}
