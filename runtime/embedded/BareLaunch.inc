/* Added by looplift: whether a GPU gives each of so many items a thread. It may limit its teams or their size. */
#define LOOPLIFT_BARE_THREADS 128
#ifdef LOOPLIFT_HAS_BARE_KERNELS
#define LOOPLIFT_BARE_TEAMS(items) (((items) - 1) / LOOPLIFT_BARE_THREADS + 1)
#define LOOPLIFT_BARE_ITEM ((int)LOOPLIFT_TEAM * LOOPLIFT_BARE_THREADS + LOOPLIFT_THREAD)
__attribute__((unused)) static int looplift_fits_bare(int items) {
  static __thread int asked_of = -1, asked_for, granted;
  const int wanted = LOOPLIFT_BARE_TEAMS(items);
  if (looplift_bare_threads() < LOOPLIFT_BARE_THREADS) return 0;
  if (asked_of != looplift_gpu()) asked_of = looplift_gpu(), asked_for = granted = 1;
  if (granted == asked_for && granted < wanted) {
    const int count = asked_for = wanted < 2 * granted ? 2 * granted : wanted;
    int teams = 0;
    #pragma omp target teams ompx_bare num_teams(count) thread_limit(1) map(tofrom: teams)
    if (LOOPLIFT_ON_GPU && LOOPLIFT_TEAM == 0) teams = (int)LOOPLIFT_TEAMS;
    granted = teams;
  }
  return wanted <= granted;
}
#endif
