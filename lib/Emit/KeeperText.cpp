// All the files of a program share one keeper, whichever release translated
// them. Give `looplift_kept2` a new number if the types below, or what their
// fields mean, ever change; files that disagree then pause at each other's
// calls.
#include "KeeperText.h"

namespace looplift {

const char *const KeeperText =
#include "KeeperText.inc"
    ;

const char *const LaunchText =
#include "LaunchText.inc"
    ;

const char *const LaunchRowsText =
    R"(/* Keeps the rows too. The tables that lead to them are made anew for each kernel. */
static void looplift_keep_rows(const looplift_rows *r) {
  looplift_keeper *k = looplift_kept2;
  long i, j;
  int pass;
  for (pass = 0; pass < (r->care ? 3 : 2); pass++)
    for (i = 0; i < r->count; i = j) {
      char *end;
      looplift_range run, known;
      j = looplift_join_rows(r, i, &end);
      run = looplift_from_to((__UINTPTR_TYPE__)r->row[i].begin, (__UINTPTR_TYPE__)end);
      known = r->care & LOOPLIFT_GUESS ? looplift_from_to(0, 0) : run;
      if (!r->row[i].slot) continue;
      if (pass == 0) looplift_drop_guesses(k, run, k);
      else if (pass == 2) looplift_map(k, run, known, 0, r->care | LOOPLIFT_BRIEFLY);
      else if (r->row[i].written >= 0 && end - r->row[i].begin > 16) looplift_map(k, run, known, 0, r->care | LOOPLIFT_ANY);
      else looplift_borrow_range(k, run, LOOPLIFT_EVICT);
    }
  looplift_tell(k, LOOPLIFT_ON_LAUNCH, looplift_everything(), 0);
  for (i = 0; i < r->count; i++)
    if (r->row[i].slot && r->row[i].written > 0) {
      const looplift_range row = looplift_from_to((__UINTPTR_TYPE__)r->row[i].begin, (__UINTPTR_TYPE__)r->row[i].end);
      if (r->care & LOOPLIFT_COMPARE) looplift_add_twins(row, k, r->care & ~LOOPLIFT_GUESS);
      looplift_change(k, row);
    }
}
)";

const char *const MirrorText =
    R"(#ifndef LOOPLIFT_MIRROR_FITS
#define LOOPLIFT_MIRROR_FITS(s) 1
#endif
/* The host has copied an array, perhaps a stale one. If that is mapped, the device copies it too. */
static void looplift_mirror(const void *to, const void *from, long length, __SIZE_TYPE__ size, int kind) {
  looplift_keeper *k = looplift_kept2;
  const looplift_span target = {to, 0, length, (long)size, 1}, source = {from, 0, length, (long)size, 0};
  const looplift_need needs[] = {{&source, &source, kind}, {&target, &target, kind | LOOPLIFT_OVERWRITE}, {0, 0, 0}};
  const long i = k ? looplift_find(k, looplift_begin(source)) : 0;
  if (!k || to == from) return;
  if (length > 1 && i < k->blocks && looplift_meet(k->block[i].all, looplift_range_of(&source)) &&
      LOOPLIFT_MIRROR_FITS(target) && looplift_keep(needs)) {
    looplift_set_twins(looplift_range_of(&target), (const char *)to);
    looplift_copy_on_device((char *)looplift_begin(target), (char *)looplift_begin(source), length * (long)size);
    looplift_launched();
  } else {
    looplift_borrow(from, 0, length, size, LOOPLIFT_READ);
    if (length == 1) __builtin_memcpy((char *)looplift_begin(target), from, size);
    looplift_borrow(to, 0, length, size, LOOPLIFT_OVERWRITE);
  }
}
)";

const char *const FreeText =
    R"(__attribute__((weak)) __SIZE_TYPE__ looplift_allocated(const void *) __asm__("malloc_usable_size");
static void looplift_before_free(const void *block, int how) {
  if (!block || !looplift_kept2) return;
  if (looplift_allocated) looplift_borrow(block, 0, (long)looplift_allocated(block), 1, how);
  else looplift_borrow_all((how & LOOPLIFT_SHARED) | LOOPLIFT_EVICT);
}
)";

const char *const ExitText =
    R"(/* exit() ends the thread's own objects first, ahead of any handler that might read an array. */
__attribute__((weak)) int looplift_at_thread_exit(void (*)(void *), void *, void *) __asm__("__cxa_thread_atexit_impl");
static void looplift_exiting(void *unused) { (void)unused, looplift_pause(0); }
static void looplift_before_exit(void) {
  static __thread int is_watching;
  static char this_file;
  if (!looplift_kept2 || is_watching) return;
  is_watching = looplift_at_thread_exit && looplift_at_thread_exit(looplift_exiting, 0, &this_file) == 0;
  if (!is_watching) looplift_borrow_all(LOOPLIFT_EVICT);
}
)";

const char *const OwnerText =
    R"(/* These run when a variable ends. */
LOOPLIFT_HELPER void looplift_forget(const looplift_range *r) {
  if (looplift_kept2) looplift_borrow_range(looplift_kept2, *r, LOOPLIFT_FORGET);
}
LOOPLIFT_HELPER void looplift_evict_all(const int *pauses) {
  if (*pauses) looplift_pause(0);
  else looplift_borrow_all(LOOPLIFT_EVICT);
}
#define LOOPLIFT_OWNS(name, x) \
  looplift_range name __attribute__((cleanup(looplift_forget), unused)) = \
      looplift_from_to((__UINTPTR_TYPE__)&(x), (__UINTPTR_TYPE__)&(x) + sizeof(x))
#define LOOPLIFT_OWNS_MORE(name, pauses) int name __attribute__((cleanup(looplift_evict_all), unused)) = pauses
)";

const char *const OwnerCxxText =
    R"(extern "C++" template <class Action> struct looplift_at_end {
  Action &action;
  ~looplift_at_end() { action(); }
};
)";

} // namespace looplift
