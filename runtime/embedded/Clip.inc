/* Narrows a span to the first elements of its array. */
__attribute__((unused)) static void looplift_clip(looplift_span *s, long count) {
  const long end = s->first + s->length < count ? s->first + s->length : count;
  if (s->first < 0) s->first = 0;
  s->length = end > s->first ? end - s->first : 0;
}
