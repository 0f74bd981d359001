/* Added by looplift: runs a chain as often, and in whichever tiles, as the tuner asks for. */
/* Returns 0 if the tuner cannot put back what the chain writes. */
LOOPLIFT_PLANNER int looplift_begin_trial(const looplift_keeper *k, const looplift_chain *c, looplift_trial *trial) {
  const looplift_loan *const first = (const looplift_loan *)c->used.each, *const end = first + c->used.count, *used;
  long lengths[2];
  for (used = first; used < end; used++)
    if ((used->how & LOOPLIFT_GUESS) && (used->how & LOOPLIFT_WRITE)) return 0;
  lengths[0] = c->links.count, lengths[1] = 1 + (long)(c->bytes / 1024);
  for (used = looplift_trial_begin(trial, &looplift_calls, k->described, lengths) ? first : end; used < end; used++) {
    const int size = used->how / LOOPLIFT_GRAIN, is_written = used->how & LOOPLIFT_WRITE;
    looplift_memory m = {"an array", 0, 0, 0, 1, 0, 0, 0, 0, 0};
    m.array = (const void *)used->range.begin, m.length = (long)(used->range.end - used->range.begin);
    m.real = (used->how & LOOPLIFT_ANY) == LOOPLIFT_FLOATS ? size : 0, m.written = is_written, m.passes = 1 + is_written;
    if (!(used->how & LOOPLIFT_GUESS)) looplift_trial_add(trial, &m);
  }
  return 1;
}
LOOPLIFT_PLANNER void looplift_run_in_order(const looplift_chain *c, looplift_partial *partials) {
  const looplift_link *link = (const looplift_link *)c->links.each;
  const looplift_domain *d = (const looplift_domain *)c->domains.each;
  long k, box[4];
  for (k = 0; k < c->links.count; k++, link++, d++) {
    box[0] = link->first[0], box[1] = box[0] + d->count[0], box[2] = link->first[1], box[3] = box[2] + d->count[1];
    link->body((const char *)c->closures.each + link->closure, box, partials + link->result);
  }
}
LOOPLIFT_PLANNER int looplift_try_chain(looplift_keeper *k, void *shares, long parts, long stride) {
  looplift_partial *partials = (looplift_partial *)shares;
  looplift_chain *c = (looplift_chain *)k->chain;
  looplift_trial trial;
  if (!looplift_begin_trial(k, c, &trial)) return 0;
  while (looplift_trial_next(&trial)) {
    looplift_start_shares(c, partials, parts, stride);
    if (trial.variant < 0) looplift_run_in_order(c, partials);
    else looplift_run_tiles(c, trial.variant ? 1024 * trial.knob[1] : k->tile_bytes, trial.variant ? trial.knob[0] : k->passes, partials, stride);
  }
  return 1;
}
