#include "Passes.h"
#include "Instances.h"
#include "looplift/Analysis/Assumptions.h"
#include "looplift/Canonicalize/Values.h"
#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

/// Under a data manager, each kernel looks at the sizes that it is given.
static void equateSizes(Region &R, Solver &) {
  const bool CallsLoops = findIn(*R.Body, [](const Stmt &At) {
    return At.isFollowedCall() && (!At.Calls->File.empty() || !isTiny(At));
  });
  if (!R.BodyOf && !CallsLoops)
    assumeEqualSizes(R);
}

/// The passes that change the IR, in order.
constexpr std::pair<const char *, void (*)(Region &, Solver &)> Canonical[] = {
    {"sizes", equateSizes},
    {"values", [](Region &R, Solver &) { propagateValues(R); }},
    {"assumptions", settleAssumptions}};

std::vector<llvm::StringRef> passNames() {
  std::vector<llvm::StringRef> Names{"lower"};
  llvm::append_range(Names, llvm::make_first_range(Canonical));
  Names.insert(Names.end(), {"kernels", "data"});
  return Names;
}

void canonicalize(Region &R, Solver &S, PassLog &Log) {
  Log.after("lower", R);
  for (const auto &[Name, Run] : Canonical) {
    Run(R, S);
    Log.after(Name, R);
  }
}

/// A kernel whose data cannot be mapped gives way to the loops inside it.
/// \p Plan starts with the kernels that there are if none is refused.
static RegionPlan settle(RegionPlan Plan, Solver &S,
                         const ScheduleOptions &Options,
                         llvm::function_ref<void(RegionPlan &)> PlanData) {
  Refusals Refused;
  for (PlanData(Plan); !Plan.Data.Refused.empty(); PlanData(Plan)) {
    Refused.merge(Plan.Data.Refused);
    Plan.Kernels = planKernels(*Plan.Of, Refused, S, Options);
  }
  return Plan;
}

/// Has the C library give the bounds that \p Kernels lack, where it knows them.
/// Returns whether it does for any.
static bool measureBlocks(Region &R, const KernelPlan &Kernels) {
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
                      Solver &S, ScheduleOptions Options) {
  // New loops name types and sizes, which instantiations do not share.
  if (!File.IsC89 && (!R.In || canBranchOn(File, R)))
    Options.File = &File;
  // Only the loops as they are written tell which call failed last.
  if (R.KeepsErrno)
    Options.KeepsLoops = Options.KeepsKernelsApart = true;
  KernelPlan Kernels = planKernels(R, {}, S, Options);
  while (measureBlocks(R, Kernels))
    Kernels = planKernels(R, {}, S, Options);
  auto WithManager = [&] {
    return settle({&R, Kernels, {}}, S, Options, [&](RegionPlan &Plan) {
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
  RegionPlan Own = settle({&R, Kernels, {}}, S, Options, [&](RegionPlan &Plan) {
    Plan.Data = planData(File, R, Plan.Kernels, S);
  });
  Own.WhyNoManager = WhyNoManager;
  const bool Remaps = remapsNeedlessly(Own.Data);
  if (WhyNoManager || !(Remaps || borrowsForLoops(Own.Data)))
    return Own;
  RegionPlan Kept = WithManager();
  if (Kept.Data.Kept && (Remaps || Kept.Data.Kept->DividesLoops) &&
      Kept.Kernels.Kernels.size() >= Own.Kernels.Kernels.size())
    return Kept;
  return Own;
}

} // namespace looplift
