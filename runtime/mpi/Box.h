// Boxes of elements or of iterations, and how an array lays them out.
#ifndef LOOPLIFT_RUNTIME_MPI_BOX_H
#define LOOPLIFT_RUNTIME_MPI_BOX_H

#include "core/Ranges.h"
#include "interface/Split.inc"
#include <array>
#include <utility>

namespace looplift::mpi {

using runtime::Range, runtime::RangeMap, runtime::Ranges;

constexpr size_t MostDimensions = LOOPLIFT_MOST_DIMENSIONS;
using Point = std::array<long, MostDimensions>;
/// Beyond any index, and small enough to add to.
constexpr long Endless = 1L << 60;

inline long floorDiv(long A, long B) { return (A / B) - (A % B < 0 ? 1 : 0); }
inline long ceilDiv(long A, long B) { return -floorDiv(-A, B); }

/// How far a halo goes beyond a block, on each side.
struct Reach {
  Point Below = {}, Above = {};

  static Reach endless() {
    Reach All;
    All.Below.fill(Endless);
    All.Above.fill(Endless);
    return All;
  }
  bool covers(const Reach &Other) const {
    for (size_t D = 0; D < MostDimensions; ++D)
      if (Below[D] < Other.Below[D] || Above[D] < Other.Above[D])
        return false;
    return true;
  }
  bool empty() const { return Reach().covers(*this); }
  void include(const Reach &Other) {
    for (size_t D = 0; D < MostDimensions; ++D) {
      Below[D] = std::max(Below[D], Other.Below[D]);
      Above[D] = std::max(Above[D], Other.Above[D]);
    }
  }
};

/// [Low, High) in each dimension. One that is not in use is [0, 1).
struct Box {
  Point Low = {}, High = {1, 1, 1, 1, 1};

  static Box none() { return {{}, {}}; }
  long length(size_t D) const { return High[D] - Low[D]; }
  bool empty() const {
    for (size_t D = 0; D < MostDimensions; ++D)
      if (length(D) <= 0)
        return true;
    return false;
  }
  long volume() const;
  bool holds(const Box &Other) const;
  Box grown(const Reach &By) const;
  /// How far it goes beyond \p Block.
  Reach beyond(const Box &Block) const;
};
using Boxes = std::vector<Box>;

inline Box common(Box A, const Box &B) {
  for (size_t D = 0; D < MostDimensions; ++D) {
    A.Low[D] = std::max(A.Low[D], B.Low[D]);
    A.High[D] = std::min(A.High[D], B.High[D]);
  }
  return A;
}
inline bool meet(const Box &A, const Box &B) { return !common(A, B).empty(); }
Box hull(Box A, const Box &B);
/// Appends the parts of \p Whole that are outside \p Hole.
void addOutside(Box Whole, const Box &Hole, Boxes &Into);
void subtract(Boxes &From, const Box &Hole);

/// Where the points of a box are in memory. The last dimension counts bytes.
struct Layout {
  intptr_t Origin = 0;
  size_t Rank = 1;
  Point Strides = {1};

  /// That of a buffer at \p Start, which holds just \p Part.
  static Layout packed(const Box &Part, size_t Rank, const char *Start);

  intptr_t address(const Point &At) const;
  Point pointAt(intptr_t Address) const;
  /// All points. The first dimension has no ends.
  Box bounds() const;
  /// From the first byte of \p Part to its last.
  Range bytesOf(const Box &Part) const;
  /// Exactly the bytes of \p R.
  Boxes boxesOf(Range R) const;
  friend bool operator==(const Layout &, const Layout &) = default;
};

} // namespace looplift::mpi

#endif
