/* OpenMP maps overlapping sections only inside a larger one, so this maps, or unmaps, the
   union of each group of spans that overlap. Spans that are apart are left alone. */
__attribute__((unused)) static void looplift_join(const looplift_span *const *spans, int entering, int copies) {
  int i, j;
  for (i = 0; spans[i]; i++) {
    __UINTPTR_TYPE__ begin = looplift_begin(*spans[i]), end = looplift_end(*spans[i]);
    int shared = 0, written = spans[i]->written;
    for (j = 0; begin < end && spans[j]; j++) {
      const __UINTPTR_TYPE__ low = looplift_begin(*spans[j]), high = looplift_end(*spans[j]);
      if (j == i || low == high || high <= begin || end <= low) continue;
      shared = j > i;
      if (!shared) break; /* The group's first member has seen to it. */
      written |= spans[j]->written;
      if (low < begin || high > end) {
        begin = low < begin ? low : begin;
        end = high > end ? high : end;
        j = -1;
      }
    }
    if (shared && entering) LOOPLIFT_DATA(LOOPLIFT_DO_ENTER | (copies ? LOOPLIFT_TO : 0), begin, end - begin);
    else if (shared) LOOPLIFT_DATA(LOOPLIFT_DO_EXIT | (written && copies ? LOOPLIFT_FROM : 0), begin, end - begin);
  }
}
