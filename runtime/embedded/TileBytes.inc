/* Added by looplift: a thread's share of the cache. Tiles for the last level beat those for a core's own, whose rows
   are too short to be prefetched. */
#ifndef LOOPLIFT_TILE_BYTES
#define LOOPLIFT_TILE_BYTES looplift_tile_bytes()
extern int looplift_open_file(const char *, int, ...) __asm__("open");
extern long looplift_read_file(int, void *, __SIZE_TYPE__) __asm__("read");
extern int looplift_close_file(int) __asm__("close");
/* A file of Linux's with a decimal number, or with a set in hexadecimal, whose size is wanted. */
__attribute__((unused)) static long looplift_number_in(const char *path, int is_set) {
  char text[512];
  const int file = looplift_open_file(path, 0);
  const long length = file < 0 ? 0 : looplift_read_file(file, text, sizeof text);
  long i, number = 0;
  for (i = 0; i < length; i++) {
    const int digit = text[i] >= 'a' ? text[i] - 'a' + 10 : text[i] >= '0' && text[i] <= '9' ? text[i] - '0' : -1;
    if (digit >= 0) number = is_set ? number + __builtin_popcount((unsigned)digit) : 10 * number + digit;
  }
  if (file >= 0) looplift_close_file(file);
  return number;
}
__attribute__((unused)) static long looplift_tile_bytes(void) {
  static __thread long bytes;
  if (bytes) return bytes;
  bytes = 1024 * looplift_number_in("/sys/devices/system/cpu/cpu0/cache/index3/size", 0) /
          looplift_max(looplift_number_in("/sys/devices/system/cpu/cpu0/cache/index3/shared_cpu_map", 1), 1);
  /* A virtual machine is told of all of a cache that it shares with others. */
  return bytes = looplift_min(looplift_max(bytes, 1L << 20), 4L << 20);
}
#endif
/* With fewer rows in a tile, each sweep would find little of what the one before wrote in the core's own cache. */
#define LOOPLIFT_LEAST_HEIGHT 4
