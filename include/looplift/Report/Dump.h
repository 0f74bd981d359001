// The plans of a region as --dump-after prints them.
#ifndef LOOPLIFT_REPORT_DUMP_H
#define LOOPLIFT_REPORT_DUMP_H

#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

std::string dumpSchedule(const SourceText &Source, const Schedule &Plan);
std::string dumpData(const SourceText &Source, const RegionPlan &Plan);

} // namespace looplift

#endif
