/* Added by looplift. A twin is a copy of what the host and the device last agreed on. Only what has changed on
   the device since then is written back, so the bytes in between may be another thread's, or read-only. */
enum {
  LOOPLIFT_TWIN = 1 << 10,
  LOOPLIFT_COMPARE = 1 << 11, /* Nobody else writes there, so the host's own bytes serve as the twin. */
  LOOPLIFT_GUESS = 1 << 12,   /* The array may end sooner. */
  LOOPLIFT_UNSET = 1 << 13,   /* The device needs none of the contents. */
  LOOPLIFT_GRAIN = 1 << 16    /* Times the bytes that kernels write at once. */
};
typedef struct { looplift_range range; char *bytes; const void *array; int how; } looplift_twin;
typedef struct { looplift_twin *each; long count; } looplift_twin_list;
#ifdef __cplusplus
extern "C" {
#endif
extern __thread looplift_twin_list looplift_twins; /* By address. */
__attribute__((weak, visibility("default"))) __thread looplift_twin_list looplift_twins;
#ifdef __cplusplus
}
#endif
typedef struct { void *begin; __SIZE_TYPE__ size; } looplift_iovec;
extern int looplift_process(void) __asm__("getpid");
extern long looplift_system_read(int, const looplift_iovec *, unsigned long, const looplift_iovec *, unsigned long,
                                 unsigned long) __asm__("process_vm_readv");
extern long looplift_system_write(int, const looplift_iovec *, unsigned long, const looplift_iovec *, unsigned long,
                                  unsigned long) __asm__("process_vm_writev");
extern int *looplift_errno(void) __asm__("__errno_location");

/* The system cannot reach what --mpi has paged out. */
#ifndef LOOPLIFT_IS_PAGED
#define LOOPLIFT_IS_PAGED(address) 0
#endif
/* The system copies these bytes, and skips the pages that are not there. Returns how many it has copied. */
LOOPLIFT_HELPER __SIZE_TYPE__ looplift_try_to_read(void *to, looplift_range r) {
  const int saved = *looplift_errno();
  __SIZE_TYPE__ all = 0;
  looplift_iovec into, from;
  for (from.begin = (void *)r.begin; (__UINTPTR_TYPE__)from.begin < r.end;) {
    const __UINTPTR_TYPE__ at = (__UINTPTR_TYPE__)from.begin;
    long done;
    into.begin = (char *)to + (at - r.begin), into.size = from.size = r.end - at;
    done = looplift_system_read(looplift_process(), &into, 1, &from, 1, 0);
    from.begin = (void *)(done > 0 ? at + (__SIZE_TYPE__)done : (at | 4095) + 1);
    all += done > 0 ? (__SIZE_TYPE__)done : 0;
    if (!from.begin) break;
  }
  *looplift_errno() = saved;
  return all;
}
LOOPLIFT_HELPER int looplift_is_readable(__UINTPTR_TYPE__ at) {
  char byte;
  return LOOPLIFT_IS_PAGED(at) || looplift_try_to_read(&byte, looplift_from_to(at, at + 1)) > 0;
}
LOOPLIFT_HELPER int looplift_is_writable(looplift_span s) {
  const int saved = *looplift_errno();
  looplift_iovec byte;
  int is_writable;
  byte.begin = (void *)looplift_begin(s), byte.size = 1;
  is_writable = s.length <= 0 || LOOPLIFT_IS_PAGED(byte.begin) || looplift_system_write(looplift_process(), &byte, 1, &byte, 1, 0) > 0;
  *looplift_errno() = saved;
  return is_writable;
}
/* The first twin that ends after an address. */
LOOPLIFT_HELPER long looplift_find_twin(__UINTPTR_TYPE__ address) {
  long low = 0, high = looplift_twins.count;
  while (low < high) {
    const long middle = (low + high) / 2;
    if (looplift_twins.each[middle].range.end > address) high = middle;
    else low = middle + 1;
  }
  return low;
}
/* Takes the first part off a range that has one twin, which it returns, or none. */
LOOPLIFT_HELPER looplift_twin *looplift_next_part(looplift_range *rest, looplift_range *part) {
  const long i = looplift_find_twin(rest->begin);
  looplift_twin *t = i < looplift_twins.count ? &looplift_twins.each[i] : 0;
  const int is_inside = t && t->range.begin <= rest->begin;
  *part = looplift_both(*rest, looplift_from_to(0, is_inside ? t->range.end : t ? t->range.begin : rest->end));
  rest->begin = part->end;
  return is_inside ? t : 0;
}
/* Gives a twin to the parts of a range that have none. */
LOOPLIFT_HELPER void looplift_add_twins(looplift_range r, const void *array, int how) {
  looplift_twin t;
  while (r.begin < r.end && (how & (LOOPLIFT_TWIN | LOOPLIFT_COMPARE | LOOPLIFT_GUESS)) && looplift_has_own_memory()) {
    const long i = looplift_find_twin(r.begin);
    if (looplift_next_part(&r, &t.range)) continue;
    t.bytes = 0, t.array = array, t.how = how;
    if ((how & (LOOPLIFT_TWIN | LOOPLIFT_GUESS)) && !(t.bytes = (char *)__builtin_calloc(t.range.end - t.range.begin, 1)))
      __builtin_abort();
    looplift_twins.each = (looplift_twin *)looplift_longer(looplift_twins.each, looplift_twins.count, (long)sizeof t);
    __builtin_memmove(looplift_twins.each + i + 1, looplift_twins.each + i, (__SIZE_TYPE__)(looplift_twins.count++ - i) * sizeof t);
    looplift_twins.each[i] = t;
  }
}
LOOPLIFT_HELPER void looplift_drop_twins(looplift_range r) {
  const long first = looplift_find_twin(r.begin);
  long i;
  for (i = first; i < looplift_twins.count && looplift_meet(looplift_twins.each[i].range, r); i++)
    __builtin_free(looplift_twins.each[i].bytes);
  if (i == first) return;
  __builtin_memmove(looplift_twins.each + first, looplift_twins.each + i, (__SIZE_TYPE__)(looplift_twins.count - i) * sizeof(looplift_twin));
  if ((looplift_twins.count -= i - first) == 0) __builtin_free(looplift_twins.each), looplift_twins.each = 0;
}
/* Copies between the device's copy of a range and any memory of the host. */
LOOPLIFT_HELPER void looplift_copy_past(char *other, looplift_range r, int to_device) {
  char *there = looplift_on_device((const char *)r.begin);
  const __SIZE_TYPE__ size = r.end - r.begin;
#ifdef LOOPLIFT_HAS_CACHE
  looplift_begin_copy(0, 0, 0, looplift_run, LOOPLIFT_DO_UPDATE | (to_device ? LOOPLIFT_TO : LOOPLIFT_FROM), (void *)r.begin, (long)size);
#endif
  if (there == (char *)r.begin) {
    if (!to_device) __builtin_memcpy(other, there, size);
  }
#ifdef _OPENMP
  else if (to_device ? looplift_memcpy(there, other, size, 0, 0, looplift_gpu(), looplift_host())
                     : looplift_memcpy(other, there, size, 0, 0, looplift_host(), looplift_gpu()))
    __builtin_abort();
#endif
#ifdef LOOPLIFT_HAS_CACHE
  looplift_end_copy();
#endif
}
#define LOOPLIFT_MERGE(grain) \
  for (i = 0; i < size; i += grain) \
    if (__builtin_memcmp(now + i, before + i, grain) != 0) __builtin_memcpy(host + i, now + i, grain)
LOOPLIFT_HELPER void looplift_write_back(const looplift_twin *t, looplift_range r) {
  const __SIZE_TYPE__ most = r.end - r.begin < 1 << 20 ? r.end - r.begin : 1 << 20;
  const unsigned grain = (unsigned)t->how / LOOPLIFT_GRAIN;
  const int is_aligned = grain > 0 && (r.begin | r.end) % grain == 0;
  char *now = (char *)__builtin_malloc(most);
  if (!now) __builtin_abort();
  for (; r.begin < r.end; r.begin += most) {
    const __SIZE_TYPE__ size = r.end - r.begin < most ? r.end - r.begin : most;
    char *host = (char *)r.begin, *before = t->bytes ? t->bytes + (r.begin - t->range.begin) : host;
    __SIZE_TYPE__ i;
    looplift_copy_past(now, looplift_from_to(r.begin, r.begin + size), 0);
    if (is_aligned && grain == 8) {
      LOOPLIFT_MERGE(8);
    } else if (is_aligned && grain == 4) {
      LOOPLIFT_MERGE(4);
    } else {
      LOOPLIFT_MERGE(1);
    }
    if (t->bytes) __builtin_memcpy(before, now, size);
  }
  __builtin_free(now);
}
/* In place of `target update`. */
LOOPLIFT_HELPER void looplift_update(looplift_range r, int to_device) {
  looplift_range part;
  while (r.begin < r.end) {
    const looplift_twin *t = looplift_next_part(&r, &part);
    char *bytes = (char *)part.begin;
    if (t && !to_device) {
      looplift_write_back(t, part);
    } else if (t && t->bytes) {
      char *copy = t->bytes + (part.begin - t->range.begin);
      if (t->how & LOOPLIFT_GUESS) looplift_try_to_read(copy, part);
      else __builtin_memcpy(copy, bytes, part.end - part.begin);
      looplift_copy_past(copy, part, 1);
    } else {
      LOOPLIFT_DATA(LOOPLIFT_DO_UPDATE | (to_device ? LOOPLIFT_TO : LOOPLIFT_FROM), bytes, part.end - part.begin);
    }
  }
}
/* Tells the twins of a range that the host holds these bytes. */
LOOPLIFT_HELPER void looplift_set_twins(looplift_range r, const char *bytes) {
  const __UINTPTR_TYPE__ begin = r.begin;
  looplift_range part;
  while (r.begin < r.end) {
    const looplift_twin *t = looplift_next_part(&r, &part);
    if (t && t->bytes) __builtin_memcpy(t->bytes + (part.begin - t->range.begin), bytes + (part.begin - begin), part.end - part.begin);
  }
}
/* Goes around code that copies a range without regard to its twins. */
LOOPLIFT_HELPER void looplift_exchange(looplift_range r) {
  looplift_range part;
  while (r.begin < r.end)
    if (looplift_next_part(&r, &part)) looplift_update(part, 0), looplift_update(part, 1);
}
/* What lies ahead of the part of a range that is known to exist, and what lies behind it. */
LOOPLIFT_HELPER looplift_range looplift_fringe(looplift_range r, looplift_range known, int side) {
  if (!looplift_meet(r, known)) return side ? looplift_from_to(0, 0) : r;
  return side ? looplift_from_to(known.end, r.end) : looplift_from_to(r.begin, known.begin);
}
/* Fills a range that has just been mapped. */
LOOPLIFT_HELPER void looplift_upload(looplift_range r, looplift_range known, const void *array, int how) {
  int side;
  if (!looplift_has_own_memory()) return;
  for (side = 0; side < 2; side++) {
    looplift_add_twins(looplift_fringe(r, known, side), array, how | LOOPLIFT_GUESS);
    looplift_update(looplift_fringe(r, known, side), 1);
  }
  if (how & LOOPLIFT_UNSET) return;
  looplift_add_twins(looplift_both(r, known), array, how & ~LOOPLIFT_GUESS);
  looplift_update(looplift_both(r, known), 1);
}
LOOPLIFT_HELPER void looplift_copy_in(looplift_span s, looplift_span known, int how) {
  looplift_upload(looplift_range_of(&s), looplift_range_of(&known), s.array, how);
}
LOOPLIFT_HELPER void looplift_copy_out(looplift_span s) { looplift_update(looplift_range_of(&s), 0); }
/* Copies as much of array[first:length] as is mapped. */
LOOPLIFT_HELPER void looplift_copy_part(const looplift_span *const *spans, const volatile void *array, long first, long length,
                                        long size, int to_device) {
  const __UINTPTR_TYPE__ begin = (__UINTPTR_TYPE__)array + (__UINTPTR_TYPE__)(first * size);
  for (; *spans && length > 0; spans++)
    looplift_update(looplift_both(looplift_range_of(*spans), looplift_from_to(begin, begin + (__UINTPTR_TYPE__)(length * size))), to_device);
}
LOOPLIFT_HELPER void looplift_end_twins(const looplift_span *const *spans) {
  for (; *spans; spans++) looplift_drop_twins(looplift_range_of(*spans));
}
/* Leaves `known` as the part of a span that is known to exist. */
LOOPLIFT_HELPER void looplift_settle(looplift_span *s, looplift_span *known) {
  const long end = known->first + known->length;
  if (!s->array) s->length = 0;
  if (known->first < s->first) known->first = s->first;
  known->length = (end < s->first + s->length ? end : s->first + s->length) - known->first;
  if (known->length < 0) known->length = 0;
}
__attribute__((noinline)) LOOPLIFT_HELPER char *looplift_stack_end(void) { return (char *)__builtin_frame_address(0); }
/* A guess must not take in anything else that is mapped, nor the locals of `frame` if kernels map some. */
LOOPLIFT_HELPER int looplift_is_clear(looplift_range r, const void *array, const looplift_span *const *others, void *frame) {
  if (r.begin == r.end || !looplift_has_own_memory()) return 1;
  for (; *others; others++)
    if ((*others)->array != array && looplift_meet(looplift_range_of(*others), r)) return 0;
  return !looplift_meet(looplift_from_to((__UINTPTR_TYPE__)looplift_stack_end(), (__UINTPTR_TYPE__)frame), r) &&
         (r.end - r.begin < 1 << 28 || (looplift_is_readable(r.begin) && looplift_is_readable(r.end - 1)));
}
LOOPLIFT_HELPER int looplift_system_reads(void) {
  static __thread char answer;
  return answer || (answer = (char)looplift_is_readable((__UINTPTR_TYPE__)&answer)) != 0;
}
LOOPLIFT_HELPER int looplift_may_guess(looplift_span s, looplift_span known, const looplift_span *const *others, void *frame) {
  const looplift_range r = looplift_range_of(&s), sure = looplift_range_of(&known);
  return s.length <= known.length ||
         (r.begin < r.end && looplift_system_reads() && looplift_is_clear(looplift_fringe(r, sure, 0), s.array, others, frame) &&
          looplift_is_clear(looplift_fringe(r, sure, 1), s.array, others, frame));
}
