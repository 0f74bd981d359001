/* The keeper remembers listed rows, and the runs of those that touch. A launch then costs as much as there are runs,
   and the device's tables keep leading to its rows. */
LOOPLIFT_HELPER void looplift_remember_rows(looplift_rows *listed, looplift_rows *loaded) {
  looplift_finding *f = looplift_kept3->findings;
  looplift_row *row;
  long i, j;
  char *end;
  looplift_settle_rows(listed), looplift_settle_rows(loaded);
  __builtin_free(f->rows);
  f->rows = row = (looplift_row *)__builtin_malloc((__SIZE_TYPE__)(2 * listed->count + loaded->count + 1) * sizeof *row);
  if (!row) __builtin_abort();
  f->row_count = listed->count, f->runs = f->loads = 0, f->is_attached = 0;
  for (i = 0; i < listed->count; i++) *row++ = listed->row[i];
  for (i = 0; i < listed->count; i = j, f->runs++, row++) {
    /* Written rows that overlap stay two runs, which then fail the test. */
    for (j = i + 1, end = listed->row[i].end; j < listed->count && listed->row[j].written == listed->row[i].written &&
                                              (listed->row[i].written ? listed->row[j].begin == end : listed->row[j].begin <= end); j++)
      end = listed->row[j].end > end ? listed->row[j].end : end;
    *row = listed->row[i], row->end = end;
  }
  f->load = (looplift_range *)(void *)row;
  for (i = 0; i < loaded->count; i = j) {
    j = looplift_join_rows(loaded, i, &end);
    f->load[f->loads++] = looplift_from_to((__UINTPTR_TYPE__)loaded->row[i].begin, (__UINTPTR_TYPE__)end);
  }
}
LOOPLIFT_HELPER void looplift_add_runs(looplift_rows *r) {
  const looplift_finding *f = looplift_kept3->findings;
  const looplift_row *run = (const looplift_row *)f->rows + f->row_count;
  long i;
  for (i = 0; i < f->runs; i++) looplift_add_bytes(r, &run[i], run[i].slot);
  r->is_attached = 1;
}
/* Returns whether a range is going to stay where it is on the device, until the keeper hears otherwise. */
LOOPLIFT_HELPER int looplift_pin(looplift_keeper *k, looplift_range r) {
  const long i = looplift_find(k, r.begin);
  if (i == k->blocks || !looplift_holds(k->block[i].all, r)) return 0;
  k->block[i].how |= LOOPLIFT_PINNED;
  return !(k->block[i].how & LOOPLIFT_BRIEFLY);
}
LOOPLIFT_HELPER void looplift_attach_tables(const looplift_span *const *table) {
  looplift_keeper *k = looplift_kept3;
  looplift_finding *own = k->findings;
  const looplift_finding *f;
  const looplift_row *row;
  long i;
  int lasts = 1;
  for (i = 0; table[i]; i++)
    /* The host changes a table of up to 256 bytes without asking. */
    if (table[i]->length * table[i]->size <= 256) own->is_valid = 0;
  if (own->is_attached || !looplift_has_own_memory()) return;
  for (; *table; table++) {
    const looplift_range r = looplift_range_of(*table);
    char *const begin = (char *)r.begin, *const copy = (char *)__builtin_malloc(r.end - r.begin + 1);
    if (!copy) __builtin_abort();
    __builtin_memcpy(copy, begin, r.end - r.begin);
    /* Other kernels may use other rows of the same table. */
    for (f = own; f; f = f->next)
      for (i = 0, row = (const looplift_row *)f->rows; (f == own || f->is_attached) && i < f->row_count; i++, row++)
        if (row->slot >= begin && row->slot < (char *)r.end) {
          const char *device = looplift_on_device(row->begin) + (row->pointer - row->begin);
          __builtin_memcpy(copy + (row->slot - begin), &device, sizeof device);
        }
#ifdef _OPENMP
    if (r.begin < r.end) looplift_memcpy(looplift_on_device(begin), copy, r.end - r.begin, 0, 0, looplift_gpu(), looplift_host());
#endif
    __builtin_free(copy);
    lasts &= looplift_pin(k, r);
  }
  for (i = 0, row = (const looplift_row *)own->rows + own->row_count; i < own->runs; i++, row++)
    lasts &= looplift_pin(k, looplift_from_to((__UINTPTR_TYPE__)row->begin, (__UINTPTR_TYPE__)row->end));
  own->is_attached = lasts && own->is_valid;
}
