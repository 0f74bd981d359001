// The helpers of translations that hold variants.
#ifndef LOOPLIFT_LIB_EMIT_TRIALTEXT_H
#define LOOPLIFT_LIB_EMIT_TRIALTEXT_H

namespace looplift {

inline constexpr const char *TrialText =
#include "TrialText.inc"
    R"(static void *looplift_locate(const void *address) {
  char *pointer = (char *)(__UINTPTR_TYPE__)address, *found = pointer;
  #pragma omp target data use_device_ptr(pointer)
  found = pointer;
  return found ? found : pointer; /* Under unified shared memory nothing is mapped. */
}
static void looplift_fill_words(long *to, long count) {
  long i;
  #pragma omp target teams distribute parallel for is_device_ptr(to)
  for (i = 0; i < count; i++) to[i] = i;
}
static void looplift_copy_words(long *to, const long *from, long count) {
  long i;
  #pragma omp target teams distribute parallel for is_device_ptr(to, from)
  for (i = 0; i < count; i++) to[i] = from[i];
}
static const looplift_device looplift_calls __attribute__((unused)) = {
    looplift_locate, looplift_fill_words, looplift_copy_words};
)";

inline constexpr const char *TrialRowsText =
    R"(/* Tells the runtime of the rows that hold no pointers, with those that touch as one. */
static void looplift_trial_rows(looplift_trial *trial, const looplift_rows *r, int real, int mapped) {
  long i, j;
  for (i = 0; i < r->count; i = j) {
    const looplift_row *row = &r->row[i];
    looplift_memory part = {"a row", 0, 0, 0, 1, 0, 0, 1, 1, 0};
    char *end = row->end;
    for (j = i + 1; j < r->count && row->slot && r->row[j].slot && r->row[j].begin <= end &&
                    r->row[j].written == row->written; j++)
      end = r->row[j].end > end ? r->row[j].end : end;
    part.array = row->begin, part.length = end - row->begin;
    part.real = real, part.mapped = mapped, part.written = row->written;
    if (row->slot && row->written >= 0) looplift_trial_add(trial, &part);
  }
}
)";

inline constexpr const char *TeamsText =
    R"(/* Added by looplift: enough teams for one iteration a thread. A GPU's runtime steps through a loop by the
   number of all threads, in 32 bits, so a longer loop gets few. */
__attribute__((unused)) static int looplift_teams(long iterations, long threads) {
  return iterations < 1 ? 1 : (int)(((iterations > 1L << 30 ? 1L << 18 : iterations) - 1) / threads + 1);
}
/* The kernel was timed with sizes that are set at launch. Constants would make another kernel of it. */
__attribute__((unused)) static int looplift_at_launch(int size) { return size; }
)";

} // namespace looplift

#endif
