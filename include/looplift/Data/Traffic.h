// How often data moves, and where that is too often.
#ifndef LOOPLIFT_DATA_TRAFFIC_H
#define LOOPLIFT_DATA_TRAFFIC_H

#include "looplift/Data/DataPlan.h"

namespace looplift {

/// How often a statement runs.
struct Repetition {
  /// The innermost loop around it, if any.
  const Stmt *Loop = nullptr;
  /// It may be skipped in an iteration of that loop, or in a run of the region.
  bool IsConditional = false;
};
Repetition repetitionOf(const Stmt &At);

/// Whether \p When depends on more than sizes, as `step % 10 == 0` does.
bool isOccasional(const Expr &When);

/// The most that \p Mapped can come to.
Interval hull(const Footprint &Mapped);

/// A warning for each statement that moves a whole field on every time step,
/// and for each call whose kernels the statement around it keeps on the host.
std::vector<Diagnostic> findHeavyTraffic(const Region &R,
                                         const Schedule &Kernels,
                                         const DataPlan &Data, Solver &S);

} // namespace looplift

#endif
