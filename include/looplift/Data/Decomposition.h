// How a kernel runs on the ranks of an MPI job.
#ifndef LOOPLIFT_DATA_DECOMPOSITION_H
#define LOOPLIFT_DATA_DECOMPOSITION_H

#include "looplift/Analysis/Footprint.h"

namespace looplift {

/// Part of what one iteration of a kernel's outer loop touches.
struct RankAccessRegion {
  /// Section::Array.
  const Variable *Array = nullptr;
  /// Nothing for the whole section.
  std::optional<Piece> Touches;
  /// The bytes that Touches counts in.
  Expr Unit;
  bool IsWrite = false;
  /// The first and the last of some iterations bound what all of them touch.
  bool IsLinear = true;
};

struct Decomposition {
  enum class Kind : std::uint8_t {
    /// Each rank runs a part of the outer loop.
    Slabs,
    OneRank,
    /// Every rank gets all arrays, and runs all of it.
    Repeated,
  };
  Kind Is = Kind::Slabs;
  std::optional<Reason> WhyNotSlabs;
  /// That of the outer loop, which narrowToSlab() then changes.
  InductionInfo Whole;
  std::vector<RankAccessRegion> Reaches;
  /// The reads that make every rank need all of their array.
  std::vector<const Stmt *> ReadsAll;
};

/// The locals that hold the least and the greatest counter of a pass.
inline constexpr const char *SlabLow = "looplift_low";
inline constexpr const char *SlabHigh = "looplift_high";

} // namespace looplift

#endif
