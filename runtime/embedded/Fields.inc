/* Added by looplift: the grids that a GPU takes through several time steps in one pass. */
/* A loop that starts many times has to move this many bytes each time to earn the allocation of its spares. */
#ifndef LOOPLIFT_LEAST_TILED_BYTES
#define LOOPLIFT_LEAST_TILED_BYTES 3e9
#endif
typedef struct { long first[3], last[3]; } looplift_corners;
typedef struct {
  long size; /* Of an element; 0 if the field has no memory. */
  const looplift_span *span;
  int is_live, rank;
  long origin, stride[3];
  looplift_corners written, used;
  /* The elements that are used and mapped, and those that are written. They count from the origin. */
  long first, length, first_written, length_written;
  /* The device's addresses of the origin: the field's own, that of its spare, and those of this pass. */
  char *home, *spare, *from, *to;
  void *block;
} looplift_field;
#ifdef LOOPLIFT_HAS_BARE_KERNELS
__attribute__((unused)) static long looplift_element(const looplift_field *f, const long *point) {
  long d, index = 0;
  for (d = 0; d < f->rank; d++) index += point[d] * f->stride[d];
  return index;
}
__attribute__((unused)) static __UINTPTR_TYPE__ looplift_address_of(const looplift_field *f, long index) {
  return (__UINTPTR_TYPE__)f->span->array + (__UINTPTR_TYPE__)((f->origin + index) * f->size);
}
/* Fails unless different points are different elements, and have coordinates that leave room in an int. */
__attribute__((unused)) static int looplift_measure_field(looplift_field *f) {
  long d, reach = 0, mapped;
  if (!f->span) return 0;
  for (d = f->rank; d-- > 0; reach += f->stride[d] * (f->used.last[d] - f->used.first[d]))
    if (f->stride[d] <= reach || f->used.first[d] < -(1L << 29) || f->used.last[d] > 1L << 29) return 0;
  mapped = f->span->first * f->span->size / f->size - f->origin;
  f->first = looplift_max(looplift_element(f, f->used.first), mapped);
  mapped += f->span->length * f->span->size / f->size;
  f->length = looplift_min(looplift_element(f, f->used.last) + 1, mapped) - f->first;
  f->first_written = looplift_max(looplift_element(f, f->written.first), f->first);
  f->length_written = looplift_min(looplift_element(f, f->written.last) + 1, mapped) - f->first_written;
  return f->length_written > 0;
}
__attribute__((unused)) static int looplift_fields_meet(const looplift_field *a, const looplift_field *b) {
  const long inner = a->stride[a->rank - 1];
  long d;
  if (looplift_address_of(a, a->first + a->length) <= looplift_address_of(b, b->first) ||
      looplift_address_of(b, b->first + b->length) <= looplift_address_of(a, a->first))
    return 0;
  /* They may be interleaved, as u[i][j][0] and u[i][j][1] are. */
  for (d = 0; d < a->rank; d++)
    if (a->stride[d] % inner || b->stride[d] % inner) return 1;
  return a->span != b->span || (a->origin - b->origin) % inner == 0;
}
__attribute__((unused)) static int looplift_earns_spares(const looplift_field *fields, int count, long steps) {
  double bytes = 12e6; /* What a launch is worth. */
  int i;
  for (i = 0; i < count; i++)
    if (fields[i].span) bytes += (double)fields[i].span->length * (double)fields[i].span->size;
  return bytes * (double)steps >= LOOPLIFT_LEAST_TILED_BYTES;
}
__attribute__((unused)) static void looplift_close_fields(const looplift_field *fields, int count) {
  while (count-- > 0)
    if (fields[count].block) looplift_deallocate(fields[count].block, looplift_gpu());
}
__attribute__((unused)) static int looplift_measure_fields(looplift_field *fields, int count) {
  int i, j;
  for (i = 0; i < count; i++) {
    if (!fields[i].size) continue;
    if (!looplift_measure_field(&fields[i])) return 0;
    for (j = 0; j < i; j++)
      if (fields[j].size && looplift_fields_meet(&fields[i], &fields[j])) return 0;
  }
  return 1;
}
/* Finds the fields on the device, and gives each live one a spare that is aligned alike. */
__attribute__((unused)) static int looplift_open_fields(looplift_field *fields, int count) {
  /* The offload runtime complains of each failure, so none is repeated. */
  static __thread long refused = __LONG_MAX__;
  const long alignment = 256;
  long bytes = 0;
  int i;
  if (!looplift_measure_fields(fields, count)) return 0;
  for (i = 0; i < count; i++) bytes += fields[i].is_live * fields[i].length_written * fields[i].size;
  for (i = 0; i < count && bytes < refused; i++) {
    looplift_field *f = &fields[i];
    const long skipped = f->first_written * f->size;
    __UINTPTR_TYPE__ first;
    if (!f->size) continue;
    first = (__UINTPTR_TYPE__)looplift_on_device((const char *)looplift_address_of(f, f->first_written));
    f->home = (char *)(first - (__UINTPTR_TYPE__)skipped);
    if (!f->is_live) continue;
    f->block = looplift_allocate((__SIZE_TYPE__)(f->length_written * f->size + alignment), looplift_gpu());
    f->spare = (char *)((__UINTPTR_TYPE__)f->block + first % alignment - (__UINTPTR_TYPE__)skipped);
    if (!f->block) refused = bytes, looplift_close_fields(fields, i);
  }
  return bytes < refused;
}
__attribute__((unused)) static void looplift_turn_fields(looplift_field *fields, int count, long goes_home) {
  for (; count-- > 0; fields++)
    fields->from = goes_home ? fields->spare : fields->home, fields->to = goes_home ? fields->home : fields->spare;
}
/* The rows that a team owns. Untuned, they are few enough to keep a GPU busy, and many beside those that it goes
   through in vain. */
__attribute__((unused)) static int looplift_tile_height(long rows, long threads_across, long in_vain, long tuned) {
  const long busy = rows * threads_across / (LOOPLIFT_BUSY_THREADS / 8 + 1);
  const long most = looplift_max(looplift_max(busy / 4, 1), looplift_max(4 * in_vain, looplift_min(busy, 8 * in_vain)));
  return (int)looplift_pieces(rows, looplift_pieces(rows, tuned > 0 ? tuned : most));
}
#endif
