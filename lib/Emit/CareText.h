// The helpers that keep a translation to the serial program's memory and
// results.
#ifndef LOOPLIFT_LIB_EMIT_CARETEXT_H
#define LOOPLIFT_LIB_EMIT_CARETEXT_H

namespace looplift {

inline constexpr const char *DeviceText =
#include "DeviceText.inc"
    ;

inline constexpr const char *RangesText =
#include "RangesText.inc"
    ;

inline constexpr const char *TwinsText =
#include "TwinsText.inc"
    ;

inline constexpr const char *TwinnedRowsText =
#include "TwinnedRowsText.inc"
    ;

inline constexpr const char *ClaimsText =
#include "ClaimsText.inc"
    ;

inline constexpr const char *InspectionsText =
#include "InspectionsText.inc"
    ;

inline constexpr const char *ScaledText =
#include "ScaledText.inc"
    ;

inline constexpr const char *ValuesText =
#include "ValuesText.inc"
    ;

inline constexpr const char *ErrorsText =
#include "ErrorsText.inc"
    ;

inline constexpr const char *RaiseText =
    R"(/* Added by looplift. Kernels note in which iteration they last met a zero, or a NaN. */
#define LOOPLIFT_RAISE(key, to) key = (to) > key ? (to) : key
)";

inline constexpr const char *SeeText =
    R"(/* An inspection notes the least and the greatest subscript that a loop is going to use. */
static void looplift_see(long *seen, long subscript) {
  seen[0] = subscript < seen[0] ? subscript : seen[0];
  seen[1] = subscript > seen[1] ? subscript : seen[1];
}
)";

inline constexpr const char *ClipText =
    R"(/* Narrows a span to the first elements of its array. */
static void looplift_clip(looplift_span *s, long count) {
  const long end = s->first + s->length < count ? s->first + s->length : count;
  if (s->first < 0) s->first = 0;
  s->length = end > s->first ? end - s->first : 0;
}
)";

} // namespace looplift

#endif
