// Turns a loop's test and increment into a range for its counter.
#ifndef LOOPLIFT_LIB_CANONICALIZE_INDUCTION_H
#define LOOPLIFT_LIB_CANONICALIZE_INDUCTION_H

#include "looplift/IR/Stmt.h"

namespace looplift {

/// Describes \p L, which goes on while \p Condition holds, as counting \p
/// Counter from \p Start, where each iteration sets it to \p Next. Gives
/// nothing if the step is not the same each time. The limit has an unknown part
/// if the test is more than a fixed bound.
std::optional<InductionInfo> countLoop(const Stmt &L, const Expr &Condition,
                                       const Symbol &Counter, Expr Start,
                                       Expr Next);

} // namespace looplift

#endif
