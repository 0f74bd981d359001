// The stages between the frontend and the text, for one region.
#ifndef LOOPLIFT_LIB_DRIVER_STAGES_H
#define LOOPLIFT_LIB_DRIVER_STAGES_H

#include "looplift/Emit/Emit.h"

namespace looplift {

/// Works out the values in \p R. It comes once, before any plan.
void prepareRegion(Region &R, Solver &S);

/// With \p NeedsKeeper, the code may be entered while a keeper holds data. If
/// it then can have none, the plan has no kernels either, and says why.
RegionPlan planRegion(const Module &File, Region &R, bool NeedsKeeper,
                      Solver &S, ScheduleOptions Options);

} // namespace looplift

#endif
