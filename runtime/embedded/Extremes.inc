/* Added by looplift: the bounds of tiles. */
__attribute__((unused)) static long looplift_min(long a, long b) { return a < b ? a : b; }
__attribute__((unused)) static long looplift_max(long a, long b) { return a > b ? a : b; }
__attribute__((unused)) static long looplift_pieces(long length, long each) {
  return length > 0 ? (length - 1) / each + 1 : 0;
}
