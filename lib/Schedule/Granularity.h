// Which of several parallel loops is worth a launch.
#ifndef LOOPLIFT_SCHEDULE_GRANULARITY_H
#define LOOPLIFT_SCHEDULE_GRANULARITY_H

#include "looplift/Schedule/Kernel.h"

namespace looplift {

/// Whether each iteration of \p L takes a grid with sizes of its
/// own. There are few of those, so the loops inside are the better kernels.
bool loopsOverPatches(const Stmt &L);

/// Whether \p L, in a function, is so short that the function's callers must
/// have the loops that matter.
bool isPartOfElement(const Stmt &L);

/// Whether \p K does one short row for each iteration of the host loop \p L.
bool isRowOf(const Kernel &K, const Stmt &L);

} // namespace looplift

#endif
