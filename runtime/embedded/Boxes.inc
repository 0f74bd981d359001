/* Added by looplift: cuts a nest into boxes that a 32-bit counter can number. Most are one box. */
#ifndef LOOPLIFT_LAUNCH_POINTS
#define LOOPLIFT_LAUNCH_POINTS (1L << 30)
#endif
/* Threads take several planes each only if that leaves this many threads. */
#ifndef LOOPLIFT_BUSY_THREADS
#define LOOPLIFT_BUSY_THREADS (1L << 20)
#endif
typedef struct { int rank, threads_each, items; long count[12], first[12], length[12]; } looplift_box;
__attribute__((unused)) static int looplift_next_box(looplift_box *b) {
  long room = looplift_max(LOOPLIFT_LAUNCH_POINTS / b->threads_each, 1);
  int d = b->rank - 1;
  for (; b->items && d >= 0 && (b->first[d] += b->length[d]) >= b->count[d]; --d) b->first[d] = 0;
  if (d < 0) return 0;
  for (b->items = 1, d = b->rank - 1; d >= 0; --d) {
    if (b->count[d] <= 0) return 0;
    b->length[d] = looplift_min(room, b->count[d] - b->first[d]);
    b->items *= (int)b->length[d];
    room = looplift_max(room / b->count[d], 1);
  }
  return 1;
}
