__attribute__((unused)) static void looplift_check_rows(const looplift_layout *layout, const looplift_rows *r) {
  long i;
  for (i = 0; i < r->count; i++) {
    const looplift_row *row = &r->row[i];
    if (row->slot)
      looplift_check_add(layout, row->begin, 0, row->end - row->begin, 1, LOOPLIFT_IS_MAPPED |
                         (row->written < 0 ? LOOPLIFT_IS_TABLE : row->written ? LOOPLIFT_IS_WRITTEN : 0), row->slot);
  }
}
