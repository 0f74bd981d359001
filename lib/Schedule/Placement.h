// Loops whose place is decided by where their data is.
#ifndef LOOPLIFT_LIB_SCHEDULE_PLACEMENT_H
#define LOOPLIFT_LIB_SCHEDULE_PLACEMENT_H

#include "looplift/Schedule/Schedule.h"

namespace looplift {

struct Placement {
  /// Parallel loops that would cost more as kernels than they save.
  Refusals OnHost;
  /// Serial loops that one thread of the device runs.
  std::set<const Stmt *> OnDevice;
};

/// Revises a first choice of \p Kernels.
Placement placeByData(const Region &R, llvm::ArrayRef<Kernel> Kernels,
                      const std::map<const Stmt *, LoopVerdict> &Verdicts);

/// What a kernel needs to run \p L in its own order.
LoopFacts serialFacts(const Stmt &L);

} // namespace looplift

#endif
