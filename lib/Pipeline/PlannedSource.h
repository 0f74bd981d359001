// What the steps share that change a source's text and plan it again.
#ifndef LOOPLIFT_LIB_PIPELINE_PLANNEDSOURCE_H
#define LOOPLIFT_LIB_PIPELINE_PLANNEDSOURCE_H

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

} // namespace looplift

#endif
