// Predicts the time of configurations from that of others.
#ifndef LOOPLIFT_RUNTIME_TUNING_MODEL_H
#define LOOPLIFT_RUNTIME_TUNING_MODEL_H

#include "looplift/Runtime/Results.h"

namespace looplift::tuning {

/// For each of \p Space, how much measuring it is expected to improve on the
/// best in \p Known, which holds some of them and at least one time.
std::vector<double> expectedGains(const std::vector<Config> &Space,
                                  const Results &Known);

} // namespace looplift::tuning

#endif
