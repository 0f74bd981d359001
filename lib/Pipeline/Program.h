// Plans the regions of one source file together with the functions they call.
#ifndef LOOPLIFT_LIB_PIPELINE_PROGRAM_H
#define LOOPLIFT_LIB_PIPELINE_PROGRAM_H

#include "Passes.h"

namespace looplift {

/// Decides which calls of \p Files are followed, and plans what that takes.
/// \p Infers says that nobody has asked for most of the regions.
/// \p WhyFixed says why a file cannot be changed, or else gives nothing.
std::vector<FilePlan>
planProgram(std::vector<Module> &Files, PassRunner &Passes,
            const ScheduleOptions &Options, bool Infers,
            llvm::function_ref<Remark(const Module &)> WhyFixed);

} // namespace looplift

#endif
