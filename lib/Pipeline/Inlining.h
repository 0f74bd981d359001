// Time tiling across calls. The functions that a time loop calls are written
// out in it, and the source is planned again.
#ifndef LOOPLIFT_LIB_PIPELINE_INLINING_H
#define LOOPLIFT_LIB_PIPELINE_INLINING_H

#include "PlannedSource.h"

namespace looplift {

/// \p Written, which is of \p Input, or the same with the calls written out in
/// each loop that is then tiled in time.
PlannedSource inlineSteps(PlannedSource Written, const ParseInput &Input,
                          Planner Plan);

} // namespace looplift

#endif
