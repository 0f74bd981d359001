#include "Helpers.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

constexpr const char *SpanText =
    R"(/* Added by looplift. A span is array[first:length], with elements of `size` bytes. */
typedef struct {
  const void *array;
  long first, length, size;
  int written;
} looplift_span;
)";

constexpr const char *AddressText =
    R"(static __UINTPTR_TYPE__ looplift_begin(looplift_span s) {
  return (__UINTPTR_TYPE__)s.array + (__UINTPTR_TYPE__)(s.first * s.size);
}
static __UINTPTR_TYPE__ looplift_end(looplift_span s) {
  return looplift_begin(s) + (__UINTPTR_TYPE__)(s.length * s.size);
}
)";

constexpr const char *ApartText =
    R"(static int looplift_apart(looplift_span a, looplift_span b) {
  return a.length <= 0 || b.length <= 0 || looplift_end(a) <= looplift_begin(b) ||
         looplift_end(b) <= looplift_begin(a);
}
)";

constexpr const char *CoverText =
    R"(/* Widens a span to hold [first, last] as well. */
static void looplift_cover(looplift_span *s, long first, long last) {
  if (s->length > 0 && s->first + s->length - 1 > last) last = s->first + s->length - 1;
  if (s->length > 0 && s->first < first) first = s->first;
  s->first = first;
  s->length = last - first + 1;
}
)";

constexpr const char *JoinText =
    R"(/* OpenMP maps overlapping sections only inside a larger one, so this maps, or unmaps, the
   union of each group of spans that overlap. Spans that are apart are left alone. */
static void looplift_join(const looplift_span *const *spans, int entering) {
  int i, j;
  for (i = 0; spans[i]; i++) {
    __UINTPTR_TYPE__ begin = looplift_begin(*spans[i]), end = looplift_end(*spans[i]);
    int shared = 0, written = spans[i]->written;
    for (j = 0; begin < end && spans[j]; j++) {
      const __UINTPTR_TYPE__ low = looplift_begin(*spans[j]), high = looplift_end(*spans[j]);
      if (j == i || low == high || high <= begin || end <= low) continue;
      shared = j > i;
      if (!shared) break; /* The group's first member has seen to it. */
      written |= spans[j]->written;
      if (low < begin || high > end) {
        begin = low < begin ? low : begin;
        end = high > end ? high : end;
        j = -1;
      }
    }
    if (shared) {
      char *bytes = (char *)begin;
      (void)bytes;
      #pragma omp target enter data if(entering) map(to: bytes[0:end - begin])
      #pragma omp target update if(!entering && written) from(bytes[0:end - begin])
      #pragma omp target exit data if(!entering) map(release: bytes[0:end - begin])
    }
  }
}
)";

constexpr const char *BorrowText =
    R"(/* Copies as much of array[first:length] as is mapped, to the host or to the device. */
static void looplift_copy(const looplift_span *const *spans, const void *array, long first,
                          long length, long size, int to_device) {
  const __UINTPTR_TYPE__ low = (__UINTPTR_TYPE__)array + (__UINTPTR_TYPE__)(first * size);
  const __UINTPTR_TYPE__ high = low + (__UINTPTR_TYPE__)(length * size);
  for (; *spans; spans++) {
    const __UINTPTR_TYPE__ begin = looplift_begin(**spans) > low ? looplift_begin(**spans) : low;
    const __UINTPTR_TYPE__ end = looplift_end(**spans) < high ? looplift_end(**spans) : high;
    char *bytes = (char *)begin;
    (void)bytes;
    if (begin >= end) continue;
    #pragma omp target update if(to_device) to(bytes[0:end - begin])
    #pragma omp target update if(!to_device) from(bytes[0:end - begin])
  }
}
)";

std::string Helpers::text(bool Guarded) const {
  std::string Text;
  for (const auto &[IsUsed, Name, Definition] :
       {std::tuple{Span, "SPAN", SpanText},
        {Apart || Join || Borrow, "ADDRESSES", AddressText},
        {Apart, "APART", ApartText},
        {Cover, "COVER", CoverText},
        {Join, "JOIN", JoinText},
        {Borrow, "COPY", BorrowText}})
    if (IsUsed)
      Text += Guarded ? llvm::formatv("#ifndef LOOPLIFT_HAS_{0}\n#define "
                                      "LOOPLIFT_HAS_{0}\n{1}#endif\n",
                                      Name, Definition)
                            .str()
                      : Definition;
  return Text;
}

} // namespace looplift
