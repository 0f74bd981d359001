// The stage that gives kernels their tuned shapes, or their variants.
#ifndef LOOPLIFT_LIB_PIPELINE_TUNED_H
#define LOOPLIFT_LIB_PIPELINE_TUNED_H

#include "looplift/CodeGen/CodeGen.h"
#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

/// Returns the kernels of \p Files that can be tuned.
std::vector<tuning::KernelInfo>
applyTuning(llvm::MutableArrayRef<FilePlan> Files, const SourceJob &Job,
            const TranslateOptions &Options);

} // namespace looplift

#endif
