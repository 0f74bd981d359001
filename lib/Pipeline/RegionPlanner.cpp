#include "RegionPlanner.h"
#include "Instances.h"

namespace looplift {

/// Has the C library give the bounds that \p Kernels lack, where it knows them.
/// Returns whether it does for any.
static bool measureBlocks(Region &R, const Schedule &Kernels) {
  std::set<const Variable *, ById> Lacking;
  for (const LoopVerdict &V : Kernels.Verdicts)
    if (V.Why && V.Why->Lacks)
      Lacking.insert(V.Why->Lacks);
  for (size_t Before = 0;
       std::exchange(Before, Lacking.size()) != Lacking.size();)
    forEach<Access>(*R.Body, [&](const Stmt &, const Access &A) {
      if (A.IsWrite && A.At.isVariable() && A.Pointee.Var &&
          Lacking.contains(A.At.Var))
        Lacking.insert(A.Pointee.Var);
    });
  bool Changed = false;
  for (Variable &V : R.variables())
    if (Lacking.contains(&V) && V.FromHeap && V.FromHeap->GivesBounds &&
        V.FromHeap->Unless.empty() && !V.Bounds && !V.IsTemporary) {
      V.Bounds = {
          0,
          Expr::opaque("LOOPLIFT_ELEMENTS(" + V.Name + ")", {V.value()}) - 1};
      Changed = V.FromHeap->IsUsed = true;
    }
  return Changed;
}

RegionPlan planRegion(const Module &File, Region &R, bool NeedsManager,
                      PassRunner &Passes, ScheduleOptions Options) {
  Solver &S = Passes.S;
  // New loops name types and sizes, which instantiations do not share.
  if (!File.IsC89 && (!R.In || canBranchOn(File, R)))
    Options.File = &File;
  // Only the loops as they are written tell which call failed last.
  if (R.KeepsErrno)
    Options.KeepsLoops = Options.KeepsKernelsApart = true;
  Schedule Kernels = selectKernels(R, {}, S, Options);
  while (measureBlocks(R, Kernels))
    Kernels = selectKernels(R, {}, S, Options);
  Kernels = Passes.transform(File.Source, std::move(Kernels));
  // A kernel whose data cannot be mapped gives way to the loops inside it.
  auto Settle = [&](llvm::function_ref<void(RegionPlan &)> PlanData) {
    RegionPlan Plan{&R, Kernels, {}};
    Refusals Refused;
    for (PlanData(Plan); !Plan.Data.Refused.empty(); PlanData(Plan)) {
      Refused.merge(Plan.Data.Refused);
      Plan.Kernels =
          Passes.transform(File.Source, selectKernels(R, Refused, S, Options));
    }
    return Plan;
  };
  auto WithManager = [&] {
    return Settle([&](RegionPlan &Plan) {
      std::variant<DataPlan, Reason> Data =
          planDynamicData(File, R, Plan.Kernels, S);
      if (Reason *Why = std::get_if<Reason>(&Data))
        Plan.WhyNoManager = std::move(*Why);
      Plan.Data =
          Plan.WhyNoManager ? DataPlan{} : std::get<DataPlan>(std::move(Data));
    });
  };
  std::optional<Reason> WhyNoManager;
  if (NeedsManager || Options.Splits ||
      !callsOnHost(R, Kernels, /*OnlyFollowed=*/true).empty()) {
    RegionPlan Kept = WithManager();
    if (!Kept.WhyNoManager || R.BodyOf)
      return Kept;
    if (Options.Splits) {
      keepOnHost(Kept, *Kept.WhyNoManager);
      return Kept;
    }
    WhyNoManager = Kept.WhyNoManager;
  }
  RegionPlan Own = Settle([&](RegionPlan &Plan) {
    Plan.Data = planData(File, R, Plan.Kernels, S);
  });
  Own.WhyNoManager = WhyNoManager;
  const bool Remaps = remapsNeedlessly(Own.Data);
  const bool MayChain = Options.chains() && lacksTimeTiles(Own.Data);
  if (WhyNoManager || !(Remaps || MayChain || borrowsForLoops(Own.Data)))
    return Own;
  RegionPlan Kept = WithManager();
  if (Kept.Data.Kept &&
      (Remaps || (borrowsForLoops(Own.Data) && Kept.Data.Kept->DividesLoops) ||
       (MayChain && chainsSteps(Kept.Data, Own.Data))) &&
      Kept.Kernels.Kernels.size() >= Own.Kernels.Kernels.size())
    return Kept;
  return Own;
}

} // namespace looplift
