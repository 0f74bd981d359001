/* Keeps the rows too. The tables that lead to them are made anew for each kernel. */
__attribute__((unused)) static void looplift_keep_rows(const looplift_rows *r) {
  looplift_keeper *k = looplift_kept3;
  long i, j;
  int pass;
  for (pass = 0; pass < (r->care ? 3 : 2); pass++)
    for (i = 0; i < r->count; i = j) {
      char *end;
      looplift_range run, known;
      j = looplift_join_rows(r, i, &end);
      run = looplift_from_to((__UINTPTR_TYPE__)r->row[i].begin, (__UINTPTR_TYPE__)end);
      known = r->care & LOOPLIFT_GUESS ? looplift_from_to(0, 0) : run;
      if (!r->row[i].slot) continue;
      if (pass == 0) looplift_drop_guesses(k, run, k);
      else if (pass == 2) looplift_map(k, run, known, 0, r->care | LOOPLIFT_BRIEFLY);
      else if (r->row[i].written >= 0 && end - r->row[i].begin > 16) looplift_map(k, run, known, 0, r->care | LOOPLIFT_ANY);
      else looplift_borrow_range(k, run, LOOPLIFT_EVICT);
    }
  looplift_tell(k, LOOPLIFT_ON_LAUNCH, looplift_everything(), 0);
  for (i = 0; i < r->count; i++)
    if (r->row[i].slot && r->row[i].written > 0) {
      const looplift_range row = looplift_from_to((__UINTPTR_TYPE__)r->row[i].begin, (__UINTPTR_TYPE__)r->row[i].end);
      if (r->care & LOOPLIFT_COMPARE) looplift_add_twins(row, k, r->care & ~LOOPLIFT_GUESS);
      looplift_change(k, row);
    }
}
