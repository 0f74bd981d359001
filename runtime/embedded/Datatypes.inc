/* Added by looplift. Of a datatype with gaps, only the words that it names cross between host and device. MPI itself shows
   which those are, by unpacking their numbers into an empty copy of the buffer. */
typedef struct looplift_typemap {
  struct looplift_typemap *next; /* For another count of the same datatype. */
  long count, words, users;
  /* Words of four bytes, from the first of the buffer: in the order of a message, and by address. */
  unsigned *in_order, *sorted, *on_device;
  int device;
} looplift_typemap;

LOOPLIFT_HELPER void looplift_release_typemap(looplift_typemap *map) {
  if (!map || __sync_sub_and_fetch(&map->users, 1) > 0) return;
#ifdef _OPENMP
  if (map->on_device) looplift_values_free(map->on_device, map->device);
#endif
  __builtin_free(map->in_order), __builtin_free(map);
}
LOOPLIFT_HELPER int looplift_forget_datatype(MPI_Datatype type, int key, void *first, void *unused) {
  looplift_typemap *map = (looplift_typemap *)first, *next;
  for (; map; map = next) next = map->next, looplift_release_typemap(map);
  (void)type, (void)key, (void)unused;
  return MPI_SUCCESS;
}
/* Returns whether the `span` words from `low` on hold whole words of the message, each once. */
LOOPLIFT_HELPER int looplift_find_words(looplift_typemap *map, MPI_Datatype type, long low, long span) {
  unsigned *const empty = (unsigned *)__builtin_calloc((__SIZE_TYPE__)span, 4), *const message = map->sorted;
  void *const buffer = (void *)((__UINTPTR_TYPE__)empty - (__UINTPTR_TYPE__)low);
  long i, found = 0;
  int position = 0;
  if (!empty) return 0;
  for (i = 0; i < map->words; i++) message[i] = (unsigned)i + 1;
  MPI_Unpack(message, (int)(4 * map->words), &position, buffer, (int)map->count, type, MPI_COMM_SELF);
  for (i = 0; i < span; i++)
    if (empty[i] && empty[i] <= map->words) map->in_order[empty[i] - 1] = (unsigned)i;
  /* A number has bytes of zero, which would hide a word that is only partly the message's. */
  __builtin_memset(message, 255, 4 * (__SIZE_TYPE__)map->words), position = 0;
  MPI_Unpack(message, (int)(4 * map->words), &position, buffer, (int)map->count, type, MPI_COMM_SELF);
  for (i = 0; i < span; i++)
    if (empty[i] == ~0u && found < map->words) map->sorted[found++] = (unsigned)i;
  for (i = 0; i < map->words; i++)
    if (empty[map->in_order[i]] == ~0u) empty[map->in_order[i]] = 0;
    else found = -1;
  __builtin_free(empty);
  return found == map->words;
}
/* Null if the message fills most of the range `r` that it spans, or is not made of words. The datatype holds the result. */
LOOPLIFT_HELPER looplift_typemap *looplift_typemap_of(const void *buffer, long count, MPI_Datatype type, looplift_range r) {
#ifdef _OPENMP
  static __thread int key, has_key;
  const long span = (long)(r.end - r.begin) / 4;
  looplift_typemap *first = 0, *map;
  long others = 0;
  int size, is_known;
  MPI_Type_size(type, &size);
  if (size <= 0 || size % 4 || (r.begin | r.end) % 4 || count * size > 2 * span || count * size > 1L << 30 || span >> 16 >> 16) return 0;
  if (!has_key) has_key = 1, MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, looplift_forget_datatype, &key, 0);
  MPI_Type_get_attr(type, key, (void *)&first, &is_known);
  for (map = first = is_known ? first : 0; map && map->count != count; map = map->next) others++;
  if (!map && others < 8) {
    const __SIZE_TYPE__ bytes = (__SIZE_TYPE__)(count * size);
    if (!(map = (looplift_typemap *)__builtin_calloc(1, sizeof *map)) || !(map->in_order = (unsigned *)__builtin_calloc(2, bytes)))
      __builtin_abort();
    map->count = count, map->words = (long)bytes / 4, map->users = 1, map->sorted = map->in_order + map->words, map->device = looplift_gpu();
    if (looplift_find_words(map, type, (long)(r.begin - (__UINTPTR_TYPE__)buffer), span) &&
        (map->on_device = (unsigned *)looplift_values_allocate(bytes, map->device)) != 0)
      looplift_memcpy(map->on_device, map->in_order, bytes, 0, 0, map->device, looplift_host());
    if (first) map->next = first->next, first->next = map;
    else MPI_Type_set_attr(type, key, map);
  }
  if (map && map->on_device && map->device == looplift_gpu()) return map;
#endif
  (void)buffer, (void)count, (void)type, (void)r;
  return 0;
}
/* Copies the first words of a message between `packed` on the host, and their places in the device's copy of the buffer. */
LOOPLIFT_HELPER void looplift_pack_words(const looplift_typemap *map, long words, char *buffer, unsigned *packed, int to_device) {
#ifdef _OPENMP
  unsigned *const staged = (unsigned *)(void *)looplift_values(words / 2 + 1), *const there = (unsigned *)(void *)looplift_on_device(buffer);
  const unsigned *const places = map->on_device;
  long i;
  if (to_device && looplift_memcpy(staged, packed, 4 * (__SIZE_TYPE__)words, 0, 0, looplift_gpu(), looplift_host())) __builtin_abort();
  LOOPLIFT_BEGIN_KERNEL;
  #pragma omp target teams distribute parallel for is_device_ptr(staged, there, places)
  for (i = 0; i < words; i++)
    if (to_device) there[places[i]] = staged[i];
    else staged[i] = there[places[i]];
  LOOPLIFT_END_KERNEL;
  if (!to_device && looplift_memcpy(packed, staged, 4 * (__SIZE_TYPE__)words, 0, 0, looplift_host(), looplift_gpu())) __builtin_abort();
#endif
  (void)map, (void)words, (void)buffer, (void)packed, (void)to_device;
}
/* The block that holds all of a range, if the device's copy is known to be right once the host's changes are sent. */
LOOPLIFT_HELPER looplift_block *looplift_block_for(looplift_keeper *k, looplift_range r) {
  const long i = k && r.begin < r.end ? looplift_find(k, r.begin) : -1;
  return i >= 0 && i < k->blocks && looplift_holds(k->block[i].all, r) && !(k->block[i].how & LOOPLIFT_GUESS) && k->shares == 0 &&
                 looplift_has_own_memory() ? &k->block[i] : 0;
}
LOOPLIFT_HELPER void looplift_send_loans(looplift_keeper *k) {
  long i;
  for (; k->loans > 0; k->loans--) looplift_move(k, k->lent[k->loans - 1].range, 1);
  for (i = 0; i < k->blocks; i++) k->block[i].visits = 0;
}
/* Makes the first words of a message the same on both sides. Its range `r` is in the block `b`. */
LOOPLIFT_HELPER void looplift_move_words(looplift_keeper *k, const looplift_block *b, const looplift_typemap *map, long words,
                                         looplift_range r, int to_device) {
  unsigned *packed;
  long i;
  if (words == 0 || (!to_device && (!looplift_meet(b->stale, r) || looplift_holds(b->fetched, r)))) return;
  if (!(packed = (unsigned *)__builtin_malloc(4 * (__SIZE_TYPE__)words))) __builtin_abort();
  if (!to_device) looplift_send_loans(k), looplift_pack_words(map, words, (char *)r.begin, packed, 0);
  for (i = 0; i < words; i++) {
    char *const host = (char *)r.begin + 4 * (__SIZE_TYPE__)map->in_order[i];
    const looplift_range word = looplift_from_to((__UINTPTR_TYPE__)host, (__UINTPTR_TYPE__)host + 4);
    looplift_range rest = word, part;
    const looplift_twin *t = looplift_next_part(&rest, &part);
    if (to_device) __builtin_memcpy(&packed[i], host, 4);
    else if (!looplift_meet(b->stale, word) || looplift_holds(b->fetched, word)) continue;
    else if (__builtin_memcmp(&packed[i], t && t->bytes && part.end == word.end ? t->bytes + (word.begin - t->range.begin) : host, 4))
      __builtin_memcpy(host, &packed[i], 4);
    looplift_set_twins(word, (const char *)&packed[i]);
  }
  if (to_device) looplift_pack_words(map, words, (char *)r.begin, packed, 1), looplift_outdate(k, r), k->filled = looplift_hull(k->filled, r);
  __builtin_free(packed);
}
/* Fetches the parts of `r` between the words of a message that starts at `first`. Returns 0 if `r` has none of those words. */
LOOPLIFT_HELPER int looplift_fetch_gaps(looplift_keeper *k, const looplift_typemap *map, __UINTPTR_TYPE__ first, looplift_range r) {
  const __UINTPTR_TYPE__ begin = r.begin;
  long low = 0, high = map->words;
  while (low < high) {
    const long middle = (low + high) / 2;
    if (first + 4 * (__UINTPTR_TYPE__)map->sorted[middle] + 4 > r.begin) high = middle;
    else low = middle + 1;
  }
  for (; low < map->words && first + 4 * (__UINTPTR_TYPE__)map->sorted[low] < r.end; low++) {
    const __UINTPTR_TYPE__ word = first + 4 * (__UINTPTR_TYPE__)map->sorted[low];
    looplift_move(k, looplift_from_to(r.begin, word), 0), r.begin = word + 4;
  }
  if (r.begin != begin) looplift_move(k, looplift_from_to(r.begin, r.end), 0);
  return r.begin != begin;
}
