/* Added by looplift: queues a rank's pass, which the runtime then runs before it touches the rank's blocks. */
LOOPLIFT_ENTRY int looplift_split_queues(const looplift_split_share *now) {
  if (now->may_queue && (double)now->bytes > (double)(LOOPLIFT_CHAIN_BYTES) && now->high[0] - now->low[0] >= looplift_threads()) return 1;
  looplift_end_chain();
  return 0;
}
LOOPLIFT_ENTRY void looplift_split_queue(const char *name, looplift_body *body, const void *closure, __SIZE_TYPE__ size, const long *box,
                                         const looplift_split_share *now) {
  looplift_keeper *k = looplift_kept3;
  looplift_chain *c = looplift_chain_of(k);
  if (looplift_is_full(c) || c->moved > (LOOPLIFT_CHAIN_PASSES - 0.5) * (double)now->bytes) looplift_run_chain(k, "its length");
  looplift_add_link(c, name, body, closure, size, box)->extents = now->extent_count;
  __builtin_memcpy(looplift_append(&c->extents, now->extent_count, sizeof(looplift_extent)), now->extents,
                   (__SIZE_TYPE__)now->extent_count * sizeof(looplift_extent));
  c->moved += (double)now->moved;
}
