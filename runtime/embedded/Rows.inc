/* The rows that tables of pointers lead to. Each has the address of its pointer, and of the pointer
   to its end if there is one. A span with neither is mapped elsewhere. */
typedef struct { char *begin, *end, *reach; const char *pointer, *slot, *end_slot; int written; } looplift_row;
typedef struct { looplift_row *row; long count, room; int care, is_attached; } looplift_rows;
__attribute__((unused)) static long looplift_length(looplift_span s, const char *slot, int is_end) {
  return is_end ? (looplift_follow(slot) - (const char *)s.array) / s.size : (long)looplift_follow(slot);
}
__attribute__((unused)) static void looplift_add_row(looplift_rows *r, looplift_span s, const char *slot, const char *end_slot) {
  looplift_row *next;
  if (r->room < 0 || s.length <= 0 || !s.array) return;
  if (r->count == r->room) {
    r->room = 2 * r->room + 64;
    next = (looplift_row *)__builtin_realloc(r->row, (__SIZE_TYPE__)r->room * sizeof *next);
    if (!next) { r->room = -1; return; }
    r->row = next;
  }
  next = &r->row[r->count++];
  next->begin = (char *)looplift_begin(s), next->end = (char *)looplift_end(s);
  next->pointer = (const char *)s.array, next->slot = slot, next->end_slot = end_slot, next->written = s.written;
}
__attribute__((unused)) static void looplift_sort_rows(looplift_rows *r, int by_slot) {
  long gap, i, j;
  for (gap = r->count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11)
    for (i = gap; i < r->count; i++) {
      const looplift_row moved = r->row[i];
      for (j = i; j >= gap && (by_slot ? r->row[j - gap].slot > moved.slot : r->row[j - gap].begin > moved.begin); j -= gap)
        r->row[j] = r->row[j - gap];
      r->row[j] = moved;
    }
}
/* Sorts the rows, and returns whether they overlap only where they are only read. */
__attribute__((unused)) static int looplift_rows_apart(looplift_rows *r) {
  char *reach = 0, *any_row = 0, *written_row = 0, *other = 0;
  long i;
  int apart = r->room > 0;
  /* One pointer leads to one place, so its row must be in one piece under all the names of a table. */
  looplift_sort_rows(r, 1);
  for (i = 1; i < r->count; i++)
    if (r->row[i].slot && r->row[i].slot == r->row[i - 1].slot) {
      if (r->row[i - 1].begin < r->row[i].begin) r->row[i].begin = r->row[i - 1].begin;
      if (r->row[i - 1].end > r->row[i].end) r->row[i].end = r->row[i - 1].end;
    }
  looplift_sort_rows(r, 0);
  for (i = 0; apart && i < r->count; i++) {
    looplift_row *row = &r->row[i];
    apart = row->begin >= (!row->slot || row->written > 0 ? any_row : written_row) && (!row->slot || row->begin >= other);
    if (row->slot && row->end > any_row) any_row = row->end;
    if (row->slot && row->written > 0) written_row = row->end;
    if (!row->slot && row->end > other) other = row->end;
    row->reach = reach = row->end > reach ? row->end : reach;
  }
  if (!apart) __builtin_free(r->row), r->room = r->room > 0 ? -1 : 0;
  return apart;
}
/* The first of the sorted rows that reaches past an address. */
__attribute__((unused)) static long looplift_find_row(const looplift_rows *r, const char *address) {
  long low = 0, high = r->count;
  while (low < high) {
    const long middle = (low + high) / 2;
    if (r->row[middle].reach > address) high = middle;
    else low = middle + 1;
  }
  return low;
}
/* Makes the device's copies of the tables point to its copies of the rows. */
__attribute__((unused)) static void looplift_attach_rows(const looplift_rows *r) {
  char **pairs;
  long i, n = 0;
  if (r->is_attached) return;
  if (!(pairs = (char **)__builtin_malloc((__SIZE_TYPE__)(4 * r->count + 1) * sizeof *pairs))) __builtin_abort();
  for (i = 0; i < r->count; i++) {
    const looplift_row *row = &r->row[i];
    const long table = row->slot ? looplift_find_row(r, row->slot) : r->count;
    char *device = table < r->count && r->row[table].begin <= row->slot ? looplift_on_device(row->begin) : row->begin;
    if (device != row->begin) {
      pairs[n++] = looplift_on_device(row->slot), pairs[n++] = device + (row->pointer - row->begin);
      if (row->end_slot)
        pairs[n++] = looplift_on_device(row->end_slot), pairs[n++] = device + (row->end - row->begin);
    }
  }
#ifdef _OPENMP
  if (n > 0) {
    /* The list cannot be mapped: it may lie where a freed row was, which is mapped already. */
    char **const there = (char **)(void *)looplift_values(n);
    looplift_memcpy(there, pairs, (__SIZE_TYPE__)n * sizeof *pairs, 0, 0, looplift_gpu(), looplift_host());
    LOOPLIFT_BEGIN_KERNEL;
    #pragma omp target teams distribute parallel for is_device_ptr(there)
    for (i = 0; i < n; i += 2) __builtin_memcpy(there[i], &there[i + 1], sizeof *there);
    LOOPLIFT_END_KERNEL;
  }
#endif
  __builtin_free(pairs);
}
/* Rows that touch move as one. Finds their end, and returns the next row after them. */
__attribute__((unused)) static long looplift_join_rows(const looplift_rows *r, long i, char **end) {
  long j;
  *end = r->row[i].end;
  for (j = i + 1; r->row[i].slot && j < r->count && r->row[j].slot && r->row[j].begin <= *end &&
                  (r->row[j].written > 0) == (r->row[i].written > 0); j++)
    *end = r->row[j].end > *end ? r->row[j].end : *end;
  return j;
}
/* Maps the rows, or unmaps and forgets them. */
__attribute__((unused)) static void looplift_map_rows(const looplift_rows *r, int entering) {
  long i, j;
  for (i = 0; i < r->count; i = j) {
    char *bytes = r->row[i].begin, *end;
    const int written = r->row[i].written > 0;
    j = looplift_join_rows(r, i, &end);
    if (!r->row[i].slot) continue;
    LOOPLIFT_DATA(entering ? LOOPLIFT_DO_ENTER | LOOPLIFT_TO : LOOPLIFT_DO_EXIT | (written ? LOOPLIFT_FROM : 0), bytes, end - bytes);
  }
  if (entering) looplift_attach_rows(r);
  else __builtin_free(r->row);
}
