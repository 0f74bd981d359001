/* An inspection notes who uses each element of an array: twice the iteration's number, and 1 more if it writes. That
   is -2 for several readers. It clears verdict[0] if two iterations share an element that one of them writes. */
typedef struct { long *owner, first, count; } looplift_owners;
__attribute__((unused)) static void looplift_note_owner(looplift_owners *o, long subscript, long iteration, int writes, long *verdict) {
  long *owner;
  if (subscript < o->first || subscript >= o->first + o->count) {
    const long first = !o->count ? subscript : subscript < o->first ? subscript - o->count : o->first;
    const long end = !o->count ? subscript + 1024 : subscript < o->first ? o->first + o->count : subscript + o->count;
    if (!(owner = (long *)__builtin_calloc((__SIZE_TYPE__)(end - first), sizeof *owner))) { *verdict = 0; return; }
    if (o->count) __builtin_memcpy(owner + (o->first - first), o->owner, (__SIZE_TYPE__)o->count * sizeof *owner);
    __builtin_free(o->owner);
    o->owner = owner, o->first = first, o->count = end - first;
  }
  owner = &o->owner[subscript - o->first];
  if (!*owner || *owner / 2 == iteration) *owner |= 2 * iteration + writes;
  else if (writes || *owner % 2) *verdict = 0;
  else *owner = -2;
}
