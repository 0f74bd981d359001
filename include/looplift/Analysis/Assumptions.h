// What arithmetic that may wrap, and subscripts that may leave a row, assume.
#ifndef LOOPLIFT_ANALYSIS_ASSUMPTIONS_H
#define LOOPLIFT_ANALYSIS_ASSUMPTIONS_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Region.h"

namespace looplift {

/// Decides the conditions that the subscripts and bounds of \p R rest on: that
/// arithmetic does not wrap, and that subscripts stay in their rows. One that
/// always holds is dropped. One that fails at any realistic size makes its
/// value unknown. The rest are left to be tested at run time.
void settleAssumptions(Region &R, Solver &S);

} // namespace looplift

#endif
