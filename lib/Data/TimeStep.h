// Sorts the statements of a time step by where they can run once it is blocked.
#ifndef LOOPLIFT_LIB_DATA_TIMESTEP_H
#define LOOPLIFT_LIB_DATA_TIMESTEP_H

#include "PointsTo.h"
#include "looplift/Data/DataPlan.h"

namespace looplift {

struct TimeStep {
  std::vector<TiledStatement> Statements;
  std::vector<const Variable *> Carried, Private;
};

/// \p Time is a loop of \p Data with kernels in its body.
std::variant<TimeStep, Reason> sortTimeStep(const Stmt &Time,
                                            const DataRegion &Data,
                                            const PointsTo &Pointers);

} // namespace looplift

#endif
