// The passes between the frontend and the text, for one region.
#ifndef LOOPLIFT_LIB_PIPELINE_PASSES_H
#define LOOPLIFT_LIB_PIPELINE_PASSES_H

#include "PassLog.h"

namespace looplift {

/// Works out the values in \p R. It comes once, before any plan.
void canonicalize(Region &R, Solver &S, PassLog &Log);

/// With \p NeedsManager, the code may be entered while a data manager holds
/// data. If it then can have none, the plan has no kernels either, and says
/// why.
RegionPlan planRegion(const Module &File, Region &R, bool NeedsManager,
                      Solver &S, ScheduleOptions Options);

} // namespace looplift

#endif
