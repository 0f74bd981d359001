#ifdef _OPENMP
extern int looplift_threads(void) __asm__("omp_get_max_threads");
#else
__attribute__((unused)) static int looplift_threads(void) { return 1; }
#endif
/* A multiple of `unit`, up to `most`, that cuts `length` into as many pieces for each thread. */
__attribute__((unused)) static long looplift_fair(long length, long unit, long most) {
  const long threads = looplift_threads(), rounds = looplift_pieces(length, most * threads);
  return rounds ? looplift_pieces(length, rounds * threads * unit) * unit : unit;
}
