// Divisions that take a flat index apart again.
#ifndef LOOPLIFT_CANONICALIZE_DIGITS_H
#define LOOPLIFT_CANONICALIZE_DIGITS_H

#include "looplift/IR/Region.h"

namespace looplift {

/// Where `i` and `j` count from 0, and `j` stays below `n`, writes
/// `(i * n + j) / n` as `i` and the remainder as `j`; so too for more counters.
/// It comes after propagateValues().
void recoverDigits(Region &R);

} // namespace looplift

#endif
