// The invariants that later passes rely on. Each function says which one does
// not hold, or returns null.
#ifndef LOOPLIFT_LIB_PIPELINE_VERIFIER_H
#define LOOPLIFT_LIB_PIPELINE_VERIFIER_H

#include "looplift/Data/DataPlan.h"

namespace looplift {

const char *findBrokenInvariant(const Region &R);
const char *findBrokenInvariant(const Schedule &Plan);
const char *findBrokenInvariant(const DataPlan &Plan, const Schedule &Kernels);

} // namespace looplift

#endif
