// How a kernel differs from the loops as they are written, in words.
#ifndef LOOPLIFT_LIB_REPORT_EXPLAINLOOPS_H
#define LOOPLIFT_LIB_REPORT_EXPLAINLOOPS_H

#include "looplift/Data/DataPlan.h"

namespace looplift {

/// One line for each transformation.
std::vector<std::string> describeRestructuring(const SourceText &Source,
                                               const Kernel &K,
                                               const DataPlan &Data);

/// What \p K does that OpenMP's clauses do not show.
std::vector<std::string> describeIdioms(const SourceText &Source,
                                        const Kernel &K);

} // namespace looplift

#endif
