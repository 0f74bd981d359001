// Which integers serve as sizes.
#ifndef LOOPLIFT_LIB_CANONICALIZE_SIZES_H
#define LOOPLIFT_LIB_CANONICALIZE_SIZES_H

#include "looplift/IR/Region.h"

namespace looplift {

/// The variables whose values reach a subscript or the test of a loop, before
/// propagateValues().
std::set<const Variable *, ById> usedAsSizes(const Region &R);

} // namespace looplift

#endif
