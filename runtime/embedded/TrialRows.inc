/* Tells the runtime of the rows that hold no pointers, with those that touch as one. */
__attribute__((unused)) static void looplift_trial_rows(looplift_trial *trial, const looplift_rows *r, int real, int mapped) {
  long i, j;
  for (i = 0; i < r->count; i = j) {
    const looplift_row *row = &r->row[i];
    looplift_memory part = {"a row", 0, 0, 0, 1, 0, 0, 1, 1, 0};
    char *end = row->end;
    for (j = i + 1; j < r->count && row->slot && r->row[j].slot && r->row[j].begin <= end &&
                    r->row[j].written == row->written; j++)
      end = r->row[j].end > end ? r->row[j].end : end;
    part.array = row->begin, part.length = end - row->begin;
    part.real = real, part.mapped = mapped, part.written = row->written;
    if (row->slot && row->written >= 0) looplift_trial_add(trial, &part);
  }
}
