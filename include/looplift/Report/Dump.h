// The plans of a region as --dump-after prints them.
#ifndef LOOPLIFT_REPORT_DUMP_H
#define LOOPLIFT_REPORT_DUMP_H

#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

void dumpKernels(const SourceText &Source, const RegionPlan &Plan,
                 llvm::raw_ostream &OS);
void dumpData(const SourceText &Source, const RegionPlan &Plan,
              llvm::raw_ostream &OS);

} // namespace looplift

#endif
