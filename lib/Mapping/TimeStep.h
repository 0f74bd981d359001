// Sorts the statements of a time step by where they can run once it is blocked.
#ifndef LOOPLIFT_LIB_MAPPING_TIMESTEP_H
#define LOOPLIFT_LIB_MAPPING_TIMESTEP_H

#include "Origins.h"
#include "looplift/Mapping/DataPlan.h"

namespace looplift {

struct TimeStep {
  std::vector<BlockedStatement> Statements;
  std::vector<const Variable *> Carried, Private;
};

/// \p Time is a loop of \p Data with kernels in its body.
std::variant<TimeStep, Reason>
sortTimeStep(const Stmt &Time, const Residency &Data, const Origins &Pointers);

} // namespace looplift

#endif
