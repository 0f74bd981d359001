// A rank's block is a box, which no range of a flat counter covers. So under
// --mpi such a loop is written as a nest, and the source is planned again.
#ifndef LOOPLIFT_LIB_PIPELINE_UNFLATTENING_H
#define LOOPLIFT_LIB_PIPELINE_UNFLATTENING_H

#include "PlannedSource.h"

namespace looplift {

/// \p Written, which is of \p Input, or the same with a nest in place of each
/// flat loop that needs one to be split into blocks.
PlannedSource unflattenLoops(PlannedSource Written, const ParseInput &Input,
                             Planner Plan);

} // namespace looplift

#endif
