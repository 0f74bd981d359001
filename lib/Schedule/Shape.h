// The default shape of a kernel on each kind of device.
#ifndef LOOPLIFT_LIB_SCHEDULE_SHAPE_H
#define LOOPLIFT_LIB_SCHEDULE_SHAPE_H

#include "looplift/Schedule/KernelPlan.h"

namespace looplift {

/// \p Pinned overrides the defaults; its collapse depth is within the nest's.
KernelShape chooseShape(const Kernel &K, const Pins &Pinned, const Target &For);

/// Whether a compiler can be expected to vectorise the parallel loop \p L.
bool suitsVectorUnits(const Stmt &L, const LoopFacts &Facts);

/// Positive if the accesses under \p Body mostly move by single elements as
/// \p L counts.
int contiguity(const Stmt &L, const Stmt &Body);

} // namespace looplift

#endif
