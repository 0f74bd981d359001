// How far a time loop's dependences reach, and the skew that keeps them.
#ifndef LOOPLIFT_ANALYSIS_SKEW_H
#define LOOPLIFT_ANALYSIS_SKEW_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Stmt.h"
#include "llvm/ADT/ArrayRef.h"

namespace looplift {

/// What the access At touches. In a fused nest, that is what the statement in
/// its place reads.
struct AccessRegion {
  const Stmt *At = nullptr;
  /// Without assumptions; empty for its own.
  std::vector<Expr> Subscripts = {};
  size_t Stage = 0;

  bool isWrite() const { return At->as<Access>()->IsWrite; }
};

/// One statement of a time step: a parallel nest, or an update of single
/// elements, which has no loops.
struct StepStage {
  const Stmt *Code = nullptr;
  /// From the outermost inwards, as they will run. A nest along an edge has
  /// null at the level that it does not move along.
  std::vector<const Stmt *> Loops = {};

  const Stmt *at(size_t Level) const {
    return Level < Loops.size() ? Loops[Level] : nullptr;
  }
};

/// One level of the nests. Stage S of step T is shifted by T * Slope +
/// Offsets[S]. Then two iterations that touch one element, one of them to write
/// it, are no further apart than their shifts.
struct SkewedLevel {
  int64_t Slope = 0;
  /// They never fall, and end at no more than Slope.
  std::vector<int64_t> Offsets;
  /// The counter's values in each stage. An update counts as one iteration.
  std::vector<Interval> Ranges;
};

struct Skew {
  /// The outermost level, and the next if that can be skewed too.
  std::vector<SkewedLevel> Levels;
  /// To be tested ahead of the loop.
  std::vector<Expr> Requires;
};

/// Each of \p Arrays lists the accesses in \p Stages to one piece of memory
/// that the loop \p Time writes.
std::variant<Skew, Reason>
findSkew(const Stmt &Time, llvm::ArrayRef<StepStage> Stages,
         llvm::ArrayRef<std::vector<AccessRegion>> Arrays, Solver &S);

} // namespace looplift

#endif
