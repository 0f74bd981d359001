/* Copies the part of the rows that some bytes overlap; with a negative size, all of them. */
__attribute__((unused)) static void looplift_copy_rows(const looplift_rows *r, const char *at, long size, int to_device) {
  long i;
  for (i = looplift_find_row(r, at); i < r->count && (size < 0 || r->row[i].begin < at + size); i++) {
    const looplift_row *row = &r->row[i];
    const char *bytes = size < 0 || row->begin > at ? row->begin : at;
    const char *end = size < 0 || row->end < at + size ? row->end : at + size;
    if (row->slot && row->written >= !to_device && bytes < end)
      LOOPLIFT_DATA(LOOPLIFT_DO_UPDATE | (to_device ? LOOPLIFT_TO : LOOPLIFT_FROM), bytes, end - bytes);
  }
}
