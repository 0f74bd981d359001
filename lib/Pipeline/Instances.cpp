#include "Instances.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

void keepOnHost(RegionPlan &Plan, const Reason &Why) {
  if (Plan.Data.Kept)
    Plan.WhyNoManager = Why;
  Plan.Data = {};
  if (Plan.Kernels.Kernels.empty())
    return;
  Plan.Kernels.clear();
  for (LoopVerdict &V : Plan.Kernels.Verdicts)
    V = {V.Loop, LoopVerdict::Kind::Host, Why};
  const std::optional<Function> &F = Plan.Of->BodyOf;
  Plan.Kernels.Diagnostics.push_back(
      {Diagnostic::Level::Warning, Plan.Of->At,
       (F ? "the loops of " + quote(F->Name) + " stay" : "region stays") +
           " on the host: " + Why.Message,
       Why.Notes, true});
}

static bool areAlike(const Module &File, llvm::ArrayRef<RegionPlan> Plans) {
  return Plans.size() == 1 ||
         llvm::all_equal(llvm::map_range(Plans, [&](const RegionPlan &Plan) {
           return regionText(File, Plan);
         }));
}

bool canShareText(const Module &File, llvm::ArrayRef<RegionPlan> Plans) {
  std::vector<std::string> LeftOver;
  for (const RegionPlan &Plan : Plans)
    if (Plans.size() > 1 && !canBranchOn(File, *Plan.Of))
      LeftOver.push_back(regionText(File, Plan));
  return llvm::all_equal(LeftOver);
}

std::string whyNoBranches(const Module &File) {
  return File.IsCxx17 ? "no test can tell them apart"
                      : "choosing between them takes C++17";
}

std::vector<RegionPlan>
planInstances(const Module &File,
              llvm::ArrayRef<std::unique_ptr<Region>> Versions,
              llvm::function_ref<RegionPlan(Region &)> Plan) {
  auto PlanAll = [&](bool General) {
    std::vector<RegionPlan> Plans;
    for (const std::unique_ptr<Region> &R : Versions)
      if (General == (R->In && R->In->IsGeneral))
        Plans.push_back(Plan(*R));
    return Plans;
  };
  std::vector<RegionPlan> Exact = PlanAll(false);
  if (areAlike(File, Exact))
    return Exact;
  // With names for the template's integers, one text may do for all.
  std::vector<RegionPlan> General = PlanAll(true);
  auto Outline = [](const RegionPlan &P) {
    std::vector<size_t> Sizes{P.Data.DataRegions.size()};
    for (const Kernel &K : P.Kernels.Kernels)
      Sizes.insert(Sizes.end(), {K.loop().At, K.Nest.size()});
    return Sizes;
  };
  if (llvm::equal(llvm::map_range(Exact, Outline),
                  llvm::map_range(General, Outline)) &&
      areAlike(File, General))
    return General;

  // Otherwise each gets a branch. Those that no test picks out share the last.
  if (!canShareText(File, Exact))
    for (RegionPlan &P : Exact)
      if (!canBranchOn(File, *P.Of))
        keepOnHost(P, {"the instantiations of its template need different "
                       "code, and " +
                       whyNoBranches(File)});
  return Exact;
}

} // namespace looplift
