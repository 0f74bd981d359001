/* Added by looplift: how many chunks of consecutive iterations a kernel's threads take, if each needs some bytes. */
__attribute__((unused)) static long looplift_chunks_for(long iterations, long most, long bytes) {
  if (bytes > 0) most = looplift_min(most, (256L << 20) / bytes);
  return looplift_max(looplift_min(iterations, most), 1);
}
/* Adds room for a part of a work array to those bytes. Returns where its element 0 would be. */
__attribute__((unused)) static long looplift_reserve(long *bytes, looplift_span part) {
  const long start = *bytes;
  *bytes += (part.length * part.size + 63) / 64 * 64;
  return start - part.first * part.size;
}
