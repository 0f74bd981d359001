// Copies of containers that the device can repeat.
#ifndef LOOPLIFT_LIB_DATA_MIRRORS_H
#define LOOPLIFT_LIB_DATA_MIRRORS_H

#include "RegionIndex.h"

namespace looplift {

/// None, unless \p Code does nothing with memory but copy containers.
std::vector<Mirror> findMirrors(const RegionIndex &Index, const Stmt &Code);

} // namespace looplift

#endif
