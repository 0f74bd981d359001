// Arrays whose contents are not needed before a region, or after it.
#ifndef LOOPLIFT_LIB_MAPPING_LIFETIMES_H
#define LOOPLIFT_LIB_MAPPING_LIFETIMES_H

#include "looplift/IR/Region.h"
#include "looplift/Mapping/Keeping.h"

namespace looplift {

/// Whether what \p Array leads to when its region starts holds nothing.
bool startsBlank(const Variable &Array);

/// Nothing unless what \p Array leads to when \p R ends is not needed.
std::optional<Leftover> leftOver(const Variable &Array, const Region &R);

} // namespace looplift

#endif
