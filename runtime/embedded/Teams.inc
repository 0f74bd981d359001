/* Added by looplift: enough teams for one iteration a thread. A GPU's runtime steps through a loop by the
   number of all threads, in 32 bits, so a longer loop gets few. */
__attribute__((unused)) static int looplift_teams(long iterations, long threads) {
  return iterations < 1 ? 1 : (int)(((iterations > 1L << 30 ? 1L << 18 : iterations) - 1) / threads + 1);
}
/* The kernel was timed with sizes that are set at launch. Constants would make another kernel of it. */
__attribute__((unused)) static int looplift_at_launch(int size) { return size; }
