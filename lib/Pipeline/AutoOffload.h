// What becomes of the regions and the directives that the frontend adopted.
#ifndef LOOPLIFT_LIB_PIPELINE_AUTOOFFLOAD_H
#define LOOPLIFT_LIB_PIPELINE_AUTOOFFLOAD_H

#include "looplift/CodeGen/CodeGen.h"
#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

/// Leaves an inferred region as it is, if it does not gain.
void weigh(RegionPlan &Plan, Solver &S);

/// Drops the warnings about loops that nobody asked to offload, and that no
/// user would expect to be.
void dropNoise(RegionPlan &Plan);

/// Adds to \p Learnt what makes \p Plans void. Returns whether there was any.
bool learn(llvm::ArrayRef<FilePlan> Plans, const AutoOffload &Adopts,
           InferenceFeedback &Learnt);

/// The pragmas that mark the inferred regions of \p File, which is at \p Path.
std::vector<Annotation> annotationsOf(const FilePlan &File,
                                      const std::string &Path);

} // namespace looplift

#endif
