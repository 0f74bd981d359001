// Arrays whose contents are not needed before a region, or after it.
#ifndef LOOPLIFT_LIB_DATA_LIFETIMES_H
#define LOOPLIFT_LIB_DATA_LIFETIMES_H

#include "looplift/Data/DynamicDataPlan.h"
#include "looplift/IR/Region.h"

namespace looplift {

/// Whether what \p Array leads to when its region starts holds nothing.
bool startsUninitialized(const Variable &Array);

/// Nothing unless what \p Array leads to when \p R ends is not needed.
std::optional<DeadOnExit> deadOnExit(const Variable &Array, const Region &R);

} // namespace looplift

#endif
