// Sets of bytes, and maps from bytes to numbers.
#ifndef LOOPLIFT_RUNTIME_CORE_RANGES_H
#define LOOPLIFT_RUNTIME_CORE_RANGES_H

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace looplift::runtime {

/// [Begin, End), as addresses or as offsets.
struct Range {
  intptr_t Begin = 0, End = 0;

  bool empty() const { return End <= Begin; }
  intptr_t size() const { return empty() ? 0 : End - Begin; }
  char *bytes() const {
    return reinterpret_cast<char *>(Begin); // NOLINT(performance-no-int-to-ptr)
  }
  bool holds(Range R) const { return Begin <= R.Begin && R.End <= End; }
  Range operator+(intptr_t Offset) const {
    return {Begin + Offset, End + Offset};
  }
  friend bool operator==(Range, Range) = default;
};
using Ranges = std::vector<Range>;
constexpr Range Everywhere{INTPTR_MIN, INTPTR_MAX};

/// A size that is beyond all memory gives the rest of it.
inline Range rangeAt(const void *Address, intptr_t Size = 1) {
  Range R{reinterpret_cast<intptr_t>(Address)};
  if (__builtin_add_overflow(R.Begin, Size, &R.End))
    R.End = INTPTR_MAX;
  return R;
}
inline Range common(Range A, Range B) {
  return {std::max(A.Begin, B.Begin), std::min(A.End, B.End)};
}
inline bool meet(Range A, Range B) { return !common(A, B).empty(); }
inline Range hull(Range A, Range B) {
  return A.empty() ? B
         : B.empty()
             ? A
             : Range{std::min(A.Begin, B.Begin), std::max(A.End, B.End)};
}
inline intptr_t sizeOf(const Ranges &Parts) {
  intptr_t Total = 0;
  for (const Range Part : Parts)
    Total += Part.size();
  return Total;
}

/// Gives some bytes a number. Neighbours with the same one are always one run.
class RangeMap {
public:
  void assign(Range R, int Value = 0);
  void erase(Range R);
  /// Calls \p Visit(Range, int) on the runs within \p R, in order.
  template <typename F> void forEach(Range R, F Visit) const {
    for (auto It = Runs.upper_bound(R.Begin);
         !R.empty() && It != Runs.end() && It->second.Begin < R.End; ++It)
      Visit(common(R, {It->second.Begin, It->first}), It->second.Value);
  }
  /// The parts of \p R that have a number, and those that have none.
  Ranges within(Range R) const;
  Ranges outside(Range R) const;
  Ranges all() const { return within(Everywhere); }
  bool empty() const { return Runs.empty(); }

private:
  struct Run {
    intptr_t Begin;
    int Value;
  };
  /// By their ends.
  std::map<intptr_t, Run> Runs;
};

} // namespace looplift::runtime

#endif
