// Time tiling across calls. The functions that a time loop calls are written
// out in it, and the source is planned again.
#ifndef LOOPLIFT_LIB_PIPELINE_INLINING_H
#define LOOPLIFT_LIB_PIPELINE_INLINING_H

#include "Passes.h"
#include "looplift/Frontend/Frontend.h"

namespace looplift {

/// One reading of a source, and its plans, which point into it.
struct PlannedSource {
  std::vector<Module> Files;
  std::unique_ptr<PassRunner> Passes;
  std::vector<FilePlan> Plans;
};
/// Gives nothing for a text with errors.
using Planner = llvm::function_ref<std::optional<PlannedSource>(ParseInput)>;

/// \p Written, which is of \p Input, or the same with the calls written out in
/// each loop that is then tiled in time.
PlannedSource inlineSteps(PlannedSource Written, const ParseInput &Input,
                          Planner Plan);

} // namespace looplift

#endif
