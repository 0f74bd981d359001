// Kernels whose results depend on the serial order of their iterations.
#ifndef LOOPLIFT_LIB_SCHEDULE_ORDER_H
#define LOOPLIFT_LIB_SCHEDULE_ORDER_H

#include "looplift/Schedule/Schedule.h"

namespace looplift {

/// Sets what \p K needs for that, or returns why it cannot have it.
std::optional<Reason> settleOrder(Kernel &K);

} // namespace looplift

#endif
