/* Widens a span to hold [first, last] as well. */
__attribute__((unused)) static void looplift_cover(looplift_span *s, long first, long last) {
  if (s->length > 0 && s->first + s->length - 1 > last) last = s->first + s->length - 1;
  if (s->length > 0 && s->first < first) first = s->first;
  s->first = first;
  s->length = last - first + 1;
}
