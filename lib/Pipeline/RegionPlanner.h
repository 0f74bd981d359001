// Schedules one region, and chooses who manages its data.
#ifndef LOOPLIFT_PIPELINE_REGIONPLANNER_H
#define LOOPLIFT_PIPELINE_REGIONPLANNER_H

#include "Passes.h"

namespace looplift {

/// With \p NeedsManager, the code may be entered while a data manager holds
/// data. If it then can have none, the plan has no kernels either, and says
/// why.
RegionPlan planRegion(const Module &File, Region &R, bool NeedsManager,
                      PassRunner &Passes, ScheduleOptions Options);

} // namespace looplift

#endif
