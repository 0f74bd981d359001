/* Says, once for each place, why code that was to be a kernel runs on the host. */
extern char *looplift_getenv(const char *) __asm__("getenv");
__attribute__((unused)) static void looplift_warn_of_guard(const char *file, int line, const char *why) {
  static unsigned char has_warned[4096];
  const unsigned char bit = (unsigned char)(1 << line % 8);
  if (!(__atomic_fetch_or(&has_warned[line / 8 % 4096], bit, __ATOMIC_RELAXED) & bit) &&
      !looplift_getenv("LOOPLIFT_QUIET"))
    looplift_print(2, 0, "%s:%d: warning: looplift runs this on the host: %s\n", file, line, why);
}
