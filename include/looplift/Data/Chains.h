// A data manager on a CPU queues launches, and runs them in tiles when the host
// needs a result. This is what it has to be told of one.
#ifndef LOOPLIFT_DATA_CHAINS_H
#define LOOPLIFT_DATA_CHAINS_H

#include "looplift/Analysis/Extents.h"
#include "looplift/Schedule/Kernel.h"

namespace looplift {

struct QueuedLaunch {
  /// Its loops as they run. The queue gives the bounds of the first two.
  Statements Order;
  Extents Touches;
  /// The named variables from outside whose values it takes along, and those of
  /// which each tile has its own.
  std::set<const Variable *, ById> Inputs, Private;

  llvm::ArrayRef<const Stmt *> tiledLoops() const {
    return llvm::ArrayRef(Order).take_front(2);
  }
};

} // namespace looplift

#endif
