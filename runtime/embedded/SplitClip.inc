/* Added by looplift. A program that has this symbol gets its allocations listed, so that a span can end where its array does. */
#ifdef __cplusplus
extern "C" {
#endif
extern int looplift_split_clips;
__attribute__((weak, visibility("default"))) int looplift_split_clips;
#ifdef __cplusplus
}
#endif
LOOPLIFT_HELPER void looplift_split_clip(looplift_span *s, looplift_span *known) {
  const void *inside = known->length > 0 ? (const void *)looplift_begin(*known) : s->array;
  if (s->length > known->length && looplift_split_clip_to_object(inside, s->array, s->size, &s->first, &s->length)) *known = *s;
}
