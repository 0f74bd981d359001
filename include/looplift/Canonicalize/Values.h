// Works out what integers and pointers hold at each statement.
#ifndef LOOPLIFT_CANONICALIZE_VALUES_H
#define LOOPLIFT_CANONICALIZE_VALUES_H

#include "looplift/IR/Region.h"

namespace looplift {

/// Grids that trade places take their sizes along, so those would change on
/// every step. Gives all such sizes one symbol, and makes \p R assume that they
/// are equal. It comes before propagateValues().
void assumeEqualSizes(Region &R);

/// Rewrites every expression of \p R in terms of loop counters and of symbols
/// that each stand for one value, looking through locals. Finds the loops that
/// count, and sets FallsThrough. A symbol is only ever mentioned while its
/// variable still holds it, so code at that place can name it.
void propagateValues(Region &R);

} // namespace looplift

#endif
