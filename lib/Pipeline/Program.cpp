// Every call starts out as followed. Planning shows which functions cannot be
// translated or gain nothing by it, their callers are planned again, and so on
// until nothing changes.
#include "Program.h"
#include "AutoOffload.h"
#include "Instances.h"
#include "RegionPlanner.h"
#include "looplift/Data/Traffic.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

/// The text of one region or function, with all its instantiations.
struct Text {
  Module *File = nullptr;
  llvm::ArrayRef<std::unique_ptr<Region>> Versions;
  /// Empty until it is found to run.
  std::vector<RegionPlan> Plans = {};
  bool IsOutdated = true;
  bool NeedsManager = false;
  /// These are for a function.
  bool IsFollowed = true, Launches = true, IsReached = false;
  std::optional<Reason> WhyNotFollowed = {};

  const Region &first() const { return *Versions.front(); }
};

class ProgramPlanner {
public:
  ProgramPlanner(std::vector<Module> &Files, PassRunner &Passes,
                 const ScheduleOptions &Options, bool Infers,
                 llvm::function_ref<Remark(const Module &)> WhyFixed)
      : Files(Files), Passes(Passes), S(Passes.S), Options(Options),
        WhyFixed(WhyFixed), Infers(Infers) {
    for (Module &File : Files)
      for (llvm::ArrayRef<std::unique_ptr<Region>> Rest = File.Regions;
           !Rest.empty();) {
        const auto Same = Rest.take_while(
            [&](const auto &R) { return R->At == Rest.front()->At; });
        Rest = Rest.drop_front(Same.size());
        Text &Each = Texts.emplace_back();
        Each.File = &File;
        Each.Versions = Same;
        add(Each);
      }
  }

  std::vector<FilePlan> run() {
    do
      planAll();
    while (dropFunctions());
    std::vector<FilePlan> Result;
    for (const Module &File : Files) {
      Result.push_back({&File, {}});
      for (Text &Each : Texts)
        if (Each.File == &File && (!Each.first().BodyOf || Each.IsReached))
          std::ranges::move(finish(Each),
                            std::back_inserter(Result.back().Regions));
    }
    return Result;
  }

private:
  void add(Text &Each) {
    const std::optional<Function> &F = Each.first().BodyOf;
    if (!F)
      return;
    Functions[F->Key] = &Each;
    const Remark Why = WhyFixed(*Each.File);
    Each.WhyNotFollowed = Why.empty() ? F->WhyFixed : Reason{Why};
    Each.IsFollowed = !Each.WhyNotFollowed;
  }

  Text *callee(const Call &C) const {
    const auto Found = Functions.find(C.Key);
    return Found == Functions.end() || !C.File.empty() ? nullptr
                                                       : Found->second;
  }

  /// The function around the region \p Each, if it is one that gets called.
  Text *around(const Text &Each) const {
    Text *F = Each.first().BodyOf ? nullptr : callee({{}, Each.first().Inside});
    return F && F->IsReached ? F : nullptr;
  }

  /// Returns whether that changed anything outside the kernels of \p Plan.
  bool markCalls(Stmt &At, const RegionPlan *Plan) {
    bool Changed = false;
    if (std::optional<Call> &C = At.Calls) {
      const Text *F = callee(*C);
      const bool IsFollowed =
          F ? F->IsFollowed : C->Key.empty() || !C->File.empty();
      const bool Launches = IsFollowed && !C->IsIdle && (!F || F->Launches);
      Changed = std::exchange(C->IsFollowed, IsFollowed) != IsFollowed;
      Changed |= std::exchange(C->Launches, Launches) != Launches;
    }
    for (const auto &Child : At.Children)
      Changed |= markCalls(*Child, Plan);
    return Changed &&
           !(Plan && llvm::any_of(Plan->Kernels.Kernels, [&](const Kernel &K) {
               return &K.loop() == &At;
             }));
  }

  void prepare(Region &R) {
    Passes.canonicalize(R);
    if (!R.BodyOf)
      return;
    // A function that other files call is planned ahead of what it calls.
    std::vector<const Region *> Callers;
    for (const Text &Each : Texts)
      for (const std::unique_ptr<Region> &Version : Each.Versions)
        if ((!Each.first().BodyOf || isExported(Each)) &&
            Prepared.contains(Version.get()))
          Callers.push_back(Version.get());
    inheritScratch(R, Callers);
  }

  void plan(Text &Each) {
    const Text *Outer = around(Each);
    const bool NeedsManager =
        Each.first().BodyOf || (Outer && Outer->IsFollowed);
    Each.IsOutdated |=
        std::exchange(Each.NeedsManager, NeedsManager) != NeedsManager;
    for (const std::unique_ptr<Region> &R : Each.Versions) {
      const auto Old = llvm::find_if(
          Each.Plans, [&](const RegionPlan &P) { return P.Of == R.get(); });
      Each.IsOutdated |=
          markCalls(*R->Body, Old == Each.Plans.end() ? nullptr : &*Old);
    }
    if (!std::exchange(Each.IsOutdated, false))
      return;
    Each.Plans = planInstances(*Each.File, Each.Versions, [&](Region &R) {
      if (Prepared.insert(&R).second)
        prepare(R);
      RegionPlan Plan =
          planRegion(*Each.File, R, NeedsManager, Passes, Options);
      if (R.Inferred && !NeedsManager)
        weigh(Plan, S);
      return Plan;
    });
    if (const Remark Why = WhyFixed(*Each.File);
        !Why.empty() && !Each.first().BodyOf)
      for (RegionPlan &Plan : Each.Plans)
        keepOnHost(Plan, {Why});
    for (RegionPlan &Plan : Each.Plans)
      if (Each.first().Inferred && !Plan.WhyDeclined && !Plan.Data.Kept &&
          Plan.Data.DataRegions.empty())
        Plan.WhyDeclined =
            Plan.Kernels.Verdicts.empty()
                ? Plan.WhyNoManager.value_or(Reason{})
                : Plan.Kernels.Verdicts.front().Why.value_or(Reason{});
  }

  static bool isExported(const Text &Each) {
    return llvm::any_of(Each.Versions, [](const auto &R) {
      return R->BodyOf && !R->BodyOf->Symbol.empty();
    });
  }

  /// Plans the regions, and each function that the host may call from them.
  void planAll() {
    std::vector<Text *> Waiting;
    for (Text &Each : Texts)
      if (!Each.first().BodyOf || Each.IsReached || isExported(Each))
        Waiting.push_back(&Each);
    for (size_t I = 0; I < Waiting.size(); ++I) {
      Text &Each = *Waiting[I];
      Each.IsReached = true;
      plan(Each);
      for (const RegionPlan &Plan : Each.Plans)
        for (const Stmt *At :
             callsOnHost(*Plan.Of, Plan.Kernels, /*OnlyFollowed=*/false))
          if (Text *F = callee(*At->Calls);
              F && !llvm::is_contained(Waiting, F))
            Waiting.push_back(F);
    }
    for (Text &Each : Texts)
      if (around(Each))
        plan(Each);
  }

  bool drop(Text &F, std::optional<Reason> Why) {
    if (F.IsFollowed)
      F.WhyNotFollowed = std::move(Why);
    return std::exchange(F.IsFollowed, false);
  }

  /// Whether \p Step asks for less than a caller would have to, on its behalf.
  static bool isMoreExact(const ManagerStep &Step) {
    if (Step.Pauses > ManagerStep::Pause::Hide)
      return repetitionOf(*Step.At).IsConditional;
    bool IsUnderUnknownTest = false;
    for (const Stmt *Up = Step.At->Parent; Up; Up = Up->Parent)
      if (const Branch *B = Up->as<Branch>())
        IsUnderUnknownTest |=
            B->Condition.hasUnknown() ||
            B->Condition.anySymbol([](const Symbol &S) { return S.DefinedAt; });
    return llvm::any_of(Step.HostAccesses, [&](const HostAccess &L) {
      return L.Where == HostAccess::Form::Bytes ||
             L.Where == HostAccess::Form::Allocation ||
             (IsUnderUnknownTest && L.Where == HostAccess::Form::Range);
    });
  }

  static bool isMoreExact(const RegionPlan &Plan) {
    const std::optional<DynamicDataPlan> &Kept = Plan.Data.Kept;
    return Kept && (Kept->DividesLoops ||
                    llvm::any_of(Kept->Steps, [](const ManagerStep &Step) {
                      return isMoreExact(Step);
                    }));
  }

  /// The functions that pass \p Test, or lead by followed calls to one that
  /// does.
  std::set<const Text *>
  leadingTo(bool OnlyKernels,
            llvm::function_ref<bool(const Text &, const RegionPlan &)> Test) {
    std::set<const Text *> Found;
    auto Leads = [&](const Stmt *At) {
      const Text *F = callee(*At->Calls);
      return !F ? !At->Calls->IsIdle || !OnlyKernels
                : (F->IsFollowed && Found.contains(F));
    };
    for (size_t Before = 1;
         std::exchange(Before, Found.size()) != Found.size();)
      for (const auto &[Key, F] : Functions)
        for (const RegionPlan &Plan : F->Plans)
          if (Test(*F, Plan) ||
              llvm::any_of(callsOnHost(*Plan.Of, Plan.Kernels, true), Leads))
            Found.insert(F);
    return Found;
  }

  bool dropUnfit() {
    bool Changed = false;
    for (Text &Each : Texts)
      for (const RegionPlan &Plan : Each.Plans) {
        for (const Kernel &K : Plan.Kernels.Kernels)
          walk(K.loop(), [&](const Stmt &At) {
            if (Text *F = At.Calls ? callee(*At.Calls) : nullptr;
                F && F->IsReached)
              Changed |= drop(*F, Reason{"a kernel calls it too"});
          });
        Text *F = Each.first().BodyOf ? &Each : around(Each);
        if (F && !Plan.Data.Kept)
          Changed |= drop(*F, Plan.WhyNoManager);
      }
    return Changed;
  }

  /// Returns whether any function turns out to do less than was assumed.
  bool dropFunctions() {
    bool Changed = dropUnfit();
    auto HasKernels = [](const Text &, const RegionPlan &Plan) {
      return !Plan.Kernels.Kernels.empty();
    };
    const std::set<const Text *> Launching = leadingTo(true, HasKernels);
    const std::set<const Text *> Useful =
        leadingTo(false, [&](const Text &F, const RegionPlan &Plan) {
          return HasKernels(F, Plan) || isExported(F) || isMoreExact(Plan);
        });
    for (const auto &[Key, F] : Functions) {
      if (!Useful.contains(F))
        Changed |= drop(*F, std::nullopt);
      if (!Launching.contains(F))
        Changed |= std::exchange(F->Launches, false);
    }
    return Changed || dropUncalled();
  }

  /// A function launches nothing unless a data manager gets to it.
  bool dropUncalled() {
    std::vector<Text *> Called;
    for (Text &Each : Texts)
      if (!Each.first().BodyOf || (Each.IsFollowed && isExported(Each)))
        Called.push_back(&Each);
    for (size_t I = 0; I < Called.size(); ++I)
      for (const RegionPlan &Plan : Called[I]->Plans)
        for (const Stmt *At :
             callsOnHost(*Plan.Of, Plan.Kernels, /*OnlyFollowed=*/true))
          if (Text *F = callee(*At->Calls);
              F && Plan.Data.Kept && !llvm::is_contained(Called, F))
            Called.push_back(F);
    bool Changed = false;
    for (const auto &[Key, F] : Functions)
      if (!llvm::is_contained(Called, F))
        Changed |= drop(*F, whyUncalled(*F));
    return Changed;
  }

  Reason whyUncalled(const Text &F) const {
    for (const Text &Caller : Texts)
      for (const RegionPlan &Plan : Caller.Plans)
        for (const Stmt *At :
             callsOnHost(*Plan.Of, Plan.Kernels, /*OnlyFollowed=*/false))
          if (callee(*At->Calls) == &F && !Caller.first().BodyOf &&
              Plan.WhyNoManager)
            return {
                "the region that calls it cannot keep data across calls, as " +
                    Plan.WhyNoManager->Message,
                // A note is an offset in the file of its reason.
                Caller.File == F.File ? Plan.WhyNoManager->Notes
                                      : std::vector<Note>()};
    return {"the code that calls it is not translated"};
  }

  std::vector<RegionPlan> finish(Text &Each) const {
    for (RegionPlan &Plan : Each.Plans) {
      if (!Each.first().BodyOf || Each.IsFollowed) {
        llvm::append_range(
            Plan.Kernels.Diagnostics,
            findHeavyTraffic(*Plan.Of, Plan.Kernels, Plan.Data, S));
        llvm::append_range(Plan.Kernels.Diagnostics, findPoorSplits(Plan.Data));
        if (!Plan.WhyDeclined)
          llvm::append_range(Plan.Kernels.Diagnostics, Plan.Of->Warnings);
        continue;
      }
      keepOnHost(Plan, Each.WhyNotFollowed.value_or(Reason{}));
      // Most headers hold small helpers, which nobody expects to be offloaded.
      for (Diagnostic &D : Plan.Kernels.Diagnostics)
        D.KeepsOnHost &= WhyFixed(*Each.File).empty();
    }
    if (Infers && (Each.first().Inferred || Each.first().BodyOf))
      llvm::for_each(Each.Plans, dropNoise);
    return std::move(Each.Plans);
  }

  std::vector<Module> &Files;
  PassRunner &Passes;
  Solver &S;
  const ScheduleOptions &Options;
  llvm::function_ref<Remark(const Module &)> WhyFixed;
  bool Infers;
  std::deque<Text> Texts;
  std::map<std::string, Text *> Functions;
  std::set<const Region *> Prepared;
};

} // namespace

std::vector<FilePlan>
planProgram(std::vector<Module> &Files, PassRunner &Passes,
            const ScheduleOptions &Options, bool Infers,
            llvm::function_ref<Remark(const Module &)> WhyFixed) {
  return ProgramPlanner(Files, Passes, Options, Infers, WhyFixed).run();
}

} // namespace looplift
