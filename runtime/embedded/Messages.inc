/* Added by looplift. In a region, MPI's calls ask the keeper for their buffers. A receive that is under
   way may change the host's bytes at any time, so nothing is fetched over them. `seen` is what host and
   device last agreed on, which shows who has changed what since. */
typedef struct {
  looplift_range range;
  char *seen;
  looplift_typemap *map; /* In place of `seen`, if only its words are the message's. */
  int how, is_changed, is_direct, is_blocking, is_persistent;
  MPI_Request request, *awaited;
} looplift_message;
typedef struct { looplift_message *each; long count; } looplift_messages;
extern long looplift_say(int, const void *, __SIZE_TYPE__) __asm__("write");

/* Brings the device's changes within a receive to the host, and with `sends` the host's to the device. */
LOOPLIFT_HELPER void looplift_reconcile(looplift_keeper *k, looplift_message *m, int sends) {
  long i, j;
  for (i = looplift_find(k, m->range.begin); i < k->blocks && looplift_meet(k->block[i].all, m->range); i++) {
    const looplift_range part = looplift_both(k->block[i].all, m->range);
    const long size = (long)(part.end - part.begin);
    char *bytes = (char *)part.begin, *seen = m->seen + (part.begin - m->range.begin), *there;
    if (sends && __builtin_memcmp(bytes, seen, (__SIZE_TYPE__)size) == 0) continue;
    if (m->is_changed) {
      if (!(there = (char *)__builtin_malloc((__SIZE_TYPE__)size))) __builtin_abort();
      looplift_copy_past(there, part, 0), looplift_set_twins(part, there);
      for (j = 0; j < size; j++)
        if (there[j] != seen[j] && there[j] != bytes[j]) bytes[j] = there[j];
      __builtin_memcpy(seen, there, (__SIZE_TYPE__)size);
      __builtin_free(there);
    }
    if (sends) __builtin_memcpy(seen, bytes, (__SIZE_TYPE__)size), looplift_move(k, part, 1);
  }
  if (!sends) m->is_changed = 0;
}
/* The device's memory cannot move while MPI has its address. */
LOOPLIFT_HELPER void looplift_let_finish(looplift_message *m) {
  static const char text[] = "looplift: error: an array has to leave the device while a message to or from it does not "
                             "complete; translate without --gpu-aware-mpi\n";
  const double start = MPI_Wtime();
  int is_done = 0;
  while (MPI_Request_get_status(m->request, &is_done, MPI_STATUS_IGNORE), !is_done)
    if (MPI_Wtime() > start + 30) (void)looplift_say(2, text, sizeof text - 1), MPI_Abort(MPI_COMM_WORLD, 1);
  m->range = looplift_from_to(0, 0);
}
LOOPLIFT_HELPER int looplift_watch_messages(looplift_keeper *k, int event, looplift_range r, int how) {
  looplift_messages *all = (looplift_messages *)k->watched;
  long i;
  (void)how;
  for (i = 0; i < all->count; i++) {
    looplift_message *m = &all->each[i];
    if (event == LOOPLIFT_ON_CLOSE) __builtin_free(m->seen), looplift_release_typemap(m->map);
    if (!looplift_meet(m->range, r)) continue;
    if (event == LOOPLIFT_ON_FETCH && m->map && looplift_fetch_gaps(k, m->map, m->range.begin, r)) return 1;
    if (m->is_direct && m->request != MPI_REQUEST_NULL &&
        (event == LOOPLIFT_ON_UNMAP || (event == LOOPLIFT_ON_BORROW && m->how == LOOPLIFT_WRITE)))
      looplift_let_finish(m);
    if (!m->seen) continue;
    if (event == LOOPLIFT_ON_CHANGE) m->is_changed = 1;
    if (event == LOOPLIFT_ON_LAUNCH) looplift_reconcile(k, m, 1);
    if (m->is_changed && (event == LOOPLIFT_ON_BORROW || event == LOOPLIFT_ON_FETCH)) looplift_reconcile(k, m, 0);
    if (event == LOOPLIFT_ON_FETCH) {
      looplift_move(k, looplift_from_to(r.begin, m->range.begin), 0);
      looplift_move(k, looplift_from_to(m->range.end, r.end), 0);
      return 1;
    }
  }
  if (event == LOOPLIFT_ON_CLOSE) __builtin_free(all->each), __builtin_free(all);
  return 0;
}
LOOPLIFT_HELPER looplift_messages *looplift_under_way(void) {
  looplift_keeper *k = looplift_kept3;
  if (k && !k->watched) {
    if (!(k->watched = __builtin_calloc(1, sizeof(looplift_messages)))) __builtin_abort();
    looplift_end_chain(), k->watch = looplift_watch_messages;
  }
  return k ? (looplift_messages *)k->watched : 0;
}
/* From the first byte of a buffer to its last, whatever the datatype leaves out between them. */
LOOPLIFT_HELPER looplift_range looplift_spanned(const void *buffer, long count, MPI_Datatype type) {
  MPI_Aint low, step, size;
  __UINTPTR_TYPE__ begin, last;
  if (!looplift_kept3 || buffer == MPI_IN_PLACE || count <= 0 || type == MPI_DATATYPE_NULL) return looplift_from_to(0, 0);
  MPI_Type_get_extent(type, &low, &step), MPI_Type_get_true_extent(type, &low, &size);
  begin = (__UINTPTR_TYPE__)buffer + (__UINTPTR_TYPE__)low;
  last = begin + (__UINTPTR_TYPE__)((count - 1) * step);
  return looplift_from_to(step < 0 ? last : begin, (step < 0 ? begin : last) + (__UINTPTR_TYPE__)size);
}
LOOPLIFT_HELPER looplift_message *looplift_add_message(looplift_range r, int how, looplift_typemap *map) {
  looplift_messages *all = looplift_under_way();
  looplift_message *m;
  all->each = (looplift_message *)looplift_longer(all->each, all->count, (long)sizeof *m);
  m = &all->each[all->count++];
  __builtin_memset(m, 0, sizeof *m);
  m->range = r, m->how = how, m->request = MPI_REQUEST_NULL;
  if ((m->map = map) != 0) __sync_add_and_fetch(&map->users, 1);
  return m;
}
/* If only the words of a message need to cross, returns which, and with `fetches` makes them right on the host. */
LOOPLIFT_HELPER looplift_typemap *looplift_sparse(const void *buffer, long count, MPI_Datatype type, looplift_range r, int fetches) {
  const looplift_block *b = looplift_block_for(looplift_kept3, r);
  const looplift_messages *all = b ? looplift_under_way() : 0;
  looplift_typemap *map = b ? looplift_typemap_of(buffer, count, type, r) : 0;
  long i;
  /* A receive may change the device's copy of what it spans. */
  for (i = 0; map && i < all->count; i++)
    if (all->each[i].is_direct && looplift_meet(all->each[i].range, r)) return 0;
  if (map && fetches) looplift_move_words(looplift_kept3, b, map, map->words, r, 0);
  return map;
}
/* The call itself uses the buffer. With `has_status`, that is going to say how much it has written. */
LOOPLIFT_HELPER void looplift_use_now(const void *buffer, long count, MPI_Datatype type, int how, int has_status) {
  const looplift_range r = looplift_spanned(buffer, count, type);
  looplift_typemap *map = looplift_sparse(buffer, count, type, r, !has_status);
  if (map && how == LOOPLIFT_WRITE) looplift_add_message(r, how, map)->is_blocking = 1;
  else if (!map && r.begin < r.end) looplift_borrow_range(looplift_kept3, r, how);
}
LOOPLIFT_HELPER void looplift_use(const void *buffer, long count, MPI_Datatype type, int how) {
  looplift_use_now(buffer, count, type, how, 0);
}
LOOPLIFT_HELPER long looplift_peers(MPI_Comm comm) {
  int is_between, size;
  MPI_Comm_test_inter(comm, &is_between);
  (void)(is_between ? MPI_Comm_remote_size(comm, &size) : MPI_Comm_size(comm, &size));
  return size;
}
LOOPLIFT_HELPER int looplift_is_root(int root, MPI_Comm comm) {
  int is_between, rank;
  MPI_Comm_test_inter(comm, &is_between), MPI_Comm_rank(comm, &rank);
  return root == (is_between ? MPI_ROOT : rank);
}
/* How many ranks a neighbourhood collective reads from, or writes for. */
LOOPLIFT_HELPER long looplift_neighbours(MPI_Comm comm, int how) {
  int topology, sources = 0, targets = 0, other;
  MPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) MPI_Cartdim_get(comm, &other), sources = targets = 2 * other;
  if (topology == MPI_GRAPH) MPI_Comm_rank(comm, &other), MPI_Graph_neighbors_count(comm, other, &sources), targets = sources;
  if (topology == MPI_DIST_GRAPH) MPI_Dist_graph_neighbors_count(comm, &sources, &targets, &other);
  return how == LOOPLIFT_WRITE ? sources : targets;
}
LOOPLIFT_HELPER void looplift_use_parts(const void *buffer, const int *counts, const int *starts, MPI_Datatype type, long parts, int how) {
  MPI_Aint low, step;
  if (!looplift_kept3 || buffer == MPI_IN_PLACE || parts == 0 || type == MPI_DATATYPE_NULL) return;
  MPI_Type_get_extent(type, &low, &step);
  looplift_borrow(counts, 0, parts, sizeof *counts, LOOPLIFT_READ), looplift_borrow(starts, 0, parts, sizeof *starts, LOOPLIFT_READ);
  while (parts-- > 0) looplift_use((void *)((__UINTPTR_TYPE__)buffer + (__UINTPTR_TYPE__)(starts[parts] * step)), counts[parts], type, how);
}
LOOPLIFT_HELPER void looplift_use_typed_parts(const void *buffer, const int *counts, const MPI_Aint *bytes, const MPI_Datatype *types,
                                              long parts, int how) {
  looplift_borrow(counts, 0, parts, sizeof *counts, LOOPLIFT_READ), looplift_borrow(bytes, 0, parts, sizeof *bytes, LOOPLIFT_READ);
  while (parts-- > 0) looplift_use((void *)((__UINTPTR_TYPE__)buffer + (__UINTPTR_TYPE__)bytes[parts]), counts[parts], types[parts], how);
}
/* An operation that goes on after its call uses the host's buffer. */
LOOPLIFT_HELPER void looplift_start(const void *buffer, long count, MPI_Datatype type, int how) {
  const looplift_range r = looplift_spanned(buffer, count, type);
  looplift_typemap *map = looplift_sparse(buffer, count, type, r, 1);
  looplift_message *m;
  if (!looplift_under_way()) return;
  if (!map && r.begin < r.end) looplift_borrow_range(looplift_kept3, r, LOOPLIFT_READ);
  m = looplift_add_message(r, how, how == LOOPLIFT_WRITE ? map : 0);
  if (map || how != LOOPLIFT_WRITE || r.begin == r.end) return;
  if (!(m->seen = (char *)__builtin_malloc(r.end - r.begin))) __builtin_abort();
  __builtin_memcpy(m->seen, (char *)r.begin, r.end - r.begin);
  looplift_kept3->filled = looplift_hull(looplift_kept3->filled, r);
}
#ifdef LOOPLIFT_MPI_QUERY
__attribute__((weak)) int looplift_mpi_query(void) __asm__(LOOPLIFT_MPI_QUERY);
#endif
/* Unasked, only a blocking call gets a device's address. An array could not leave the device during any other. */
LOOPLIFT_HELPER int looplift_takes_device_addresses(int starts) {
#ifdef LOOPLIFT_MPI_QUERY
  if (LOOPLIFT_GPU_AWARE_MPI < 0) return !starts && looplift_mpi_query && looplift_mpi_query() == 1;
#endif
  (void)starts;
  return LOOPLIFT_GPU_AWARE_MPI > 0;
}
/* The address to give to MPI for a message to or from one peer. */
LOOPLIFT_HELPER void *looplift_direct(const void *buffer, long count, MPI_Datatype type, int peer, int how, int starts) {
  looplift_keeper *k = looplift_kept3;
  const looplift_range r = looplift_spanned(buffer, count = peer == MPI_PROC_NULL ? 0 : count, type);
  const long i = k ? looplift_find(k, r.begin) : 0;
  char *first = (char *)r.begin;
  if (buffer && r.begin < r.end && !k->chain && i < k->blocks && looplift_holds(k->block[i].all, r) &&
      (LOOPLIFT_GPU_AWARE_MPI > 0 || looplift_block_for(k, r)) && looplift_takes_device_addresses(starts)) {
    looplift_send_loans(k), looplift_tell(k, LOOPLIFT_ON_LAUNCH, r, 0);
    if (how == LOOPLIFT_WRITE) looplift_change(k, r);
    if (starts) looplift_add_message(r, how, 0)->is_direct = 1;
    first = looplift_on_device(first);
  } else if (starts) {
    looplift_start(buffer, count, type, how);
  } else {
    looplift_use_now(buffer, count, type, how, how == LOOPLIFT_WRITE);
  }
  return (void *)((__UINTPTR_TYPE__)buffer + ((__UINTPTR_TYPE__)first - r.begin));
}
LOOPLIFT_HELPER void looplift_posted(MPI_Request request) {
  looplift_messages *all = looplift_under_way();
  if (all) all->each[all->count - 1].request = request;
}
/* A request that no region has seen the start of may be for any array. */
LOOPLIFT_HELPER void looplift_waits(int count, MPI_Request *requests) {
  looplift_messages *all = looplift_under_way();
  long i, j;
  for (i = 0; all && i < count; i++) {
    for (j = all->count; j > 0 && (all->each[j - 1].awaited || all->each[j - 1].request != requests[i]);) j--;
    if (requests[i] == MPI_REQUEST_NULL) continue;
    if (j > 0) all->each[j - 1].awaited = &requests[i];
    else looplift_borrow_all(LOOPLIFT_EVICT);
  }
}
/* Ends message i, of which so many words have arrived. */
LOOPLIFT_HELPER void looplift_end_message(looplift_messages *all, long i, long words) {
  looplift_keeper *k = looplift_kept3;
  looplift_message *m = &all->each[i];
  const looplift_block *b = m->map ? looplift_block_for(k, m->range) : 0;
  if (b) looplift_move_words(k, b, m->map, words < m->map->words ? words : m->map->words, m->range, 1);
  else if (m->map || (m->seen && (m->is_changed || __builtin_memcmp((char *)m->range.begin, m->seen, m->range.end - m->range.begin) != 0)))
    looplift_borrow_range(k, m->range, LOOPLIFT_WRITE);
  __builtin_free(m->seen), looplift_release_typemap(m->map);
  for (all->count--; i < all->count; i++) all->each[i] = all->each[i + 1];
}
/* A blocking call has returned. A receive may be shorter than its room, and end within a word. */
LOOPLIFT_HELPER void looplift_arrived(MPI_Status *status) {
  looplift_messages *all = looplift_kept3 ? (looplift_messages *)looplift_kept3->watched : 0;
  int bytes = __INT_MAX__;
  while (all && all->count > 0 && all->each[all->count - 1].is_blocking) {
    const looplift_message *m = &all->each[all->count - 1];
    if (status) MPI_Get_count(status, MPI_BYTE, &bytes);
    if (bytes > 0 && bytes / 4 < m->map->words) {
      const __UINTPTR_TYPE__ last = m->range.begin + 4 * (__UINTPTR_TYPE__)m->map->in_order[bytes / 4];
      looplift_move(looplift_kept3, looplift_from_to(last, last + (unsigned)bytes % 4), 1);
    }
    looplift_end_message(all, all->count - 1, bytes < 0 ? 0 : bytes / 4);
  }
}
/* What has arrived goes to the device with the next launch. */
LOOPLIFT_HELPER void looplift_waited(void) {
  looplift_messages *all = looplift_under_way();
  long i;
  for (i = all ? all->count : 0; i-- > 0;) {
    looplift_message *m = &all->each[i];
    int is_done = m->awaited && *m->awaited == MPI_REQUEST_NULL;
    if (m->awaited && m->is_persistent) MPI_Request_get_status(*m->awaited, &is_done, MPI_STATUS_IGNORE);
    m->awaited = 0;
    if (is_done) looplift_end_message(all, i, __LONG_MAX__);
  }
}
