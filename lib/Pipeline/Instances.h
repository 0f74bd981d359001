// Finds one translation for all the instantiations of a template.
#ifndef LOOPLIFT_LIB_PIPELINE_INSTANCES_H
#define LOOPLIFT_LIB_PIPELINE_INSTANCES_H

#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

/// Plans \p Versions, the lowerings of one region, with \p Plan. Returns a plan
/// for each instantiation, such that emit() can write them together.
std::vector<RegionPlan>
planInstances(const Module &File,
              llvm::ArrayRef<std::unique_ptr<Region>> Versions,
              llvm::function_ref<RegionPlan(Region &)> Plan);

/// Replaces \p Plan by one that changes nothing, and says \p Why.
void keepOnHost(RegionPlan &Plan, const Reason &Why);

/// Whether one text can hold \p Plans, the instantiations of one region.
bool canShareText(const Module &File, llvm::ArrayRef<RegionPlan> Plans);
/// Why it cannot, if it cannot.
std::string whyNoBranches(const Module &File);

} // namespace looplift

#endif
