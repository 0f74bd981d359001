#include "Passes.h"
#include "Verifier.h"
#include "looplift/Analysis/Assumptions.h"
#include "looplift/Canonicalize/Digits.h"
#include "looplift/Canonicalize/Values.h"
#include "looplift/Pipeline/Pipeline.h"
#include "looplift/Report/Dump.h"
#include "llvm/Support/ErrorHandling.h"

namespace looplift {

/// Under a data manager, each kernel looks at the sizes that it is given.
static void equateSizes(Region &R, Solver &) {
  const bool CallsLoops = findIn(*R.Body, [](const Stmt &At) {
    return At.isFollowedCall() && (!At.Calls->File.empty() || !isTiny(At));
  });
  if (!R.BodyOf && !CallsLoops)
    assumeEqualSizes(R);
}

namespace {

using OnRegion = void (*)(Region &, Solver &);
using OnSchedule = void (*)(Schedule &, Solver &);
using OnCode = void (*)(FileCode &);

struct Pass {
  llvm::StringRef Name;
  /// Nothing for one that starts a stage, by making what the next ones change.
  std::variant<std::monostate, OnRegion, OnSchedule, OnCode> Run = {};
};

llvm::ArrayRef<Pass> passes() {
  static const Pass All[] = {
      {"lower"}, // parse()
      {"sizes", equateSizes},
      {"values", +[](Region &R, Solver &) { propagateValues(R); }},
      {"digits", +[](Region &R, Solver &) { recoverDigits(R); }},
      {"assumptions", settleAssumptions},

      {"kernels"}, // selectKernels()
      {"restructure", restructureNests},
      {"linearize", linearizeLaunches},
      {"widen", widenCounters},
      {"align", alignStores},
      {"jam-rows", jamRows},
      {"fuse", fuseProducers},
      {"share-launches", shareLaunches},
      {"tile-time", tileTimeLoops},

      {"data"}, // planData() or planDynamicData()

      {"code"}, // generate()
      {"instrument", instrument},
      {"workarounds", applyWorkarounds}};
  return All;
}

/// Calls \p After with \p First, and with the name of each pass that it runs.
template <typename Kind, typename... Types>
void runAll(llvm::StringRef First,
            llvm::function_ref<void(llvm::StringRef)> After,
            Types &...Subject) {
  After(First);
  for (const Pass &Each : passes())
    if (const Kind *Run = std::get_if<Kind>(&Each.Run)) {
      (*Run)(Subject...);
      After(Each.Name);
    }
}

void require(const char *Broken, llvm::StringRef Pass, const Region &R) {
  if (Broken)
    llvm::report_fatal_error("after the pass '" + Pass + "' on '" + R.Name +
                             "', " + Broken);
}

} // namespace

std::vector<llvm::StringRef> passNames() {
  const auto Names = llvm::map_range(passes(), std::mem_fn(&Pass::Name));
  return {Names.begin(), Names.end()};
}

PassRunner::PassRunner(llvm::StringRef DumpAfter)
    : DumpAfter(DumpAfter),
      Verifies(std::getenv("LOOPLIFT_VERIFY") != nullptr) {}

void PassRunner::canonicalize(Region &R) {
  llvm::raw_string_ostream OS(Dump);
  auto After = [&](llvm::StringRef Name) {
    if (Name == DumpAfter)
      print(R, OS);
    if (Verifies)
      require(findBrokenInvariant(R), Name, R);
  };
  runAll<OnRegion>("lower", After, R, S);
}

Schedule PassRunner::transform(const SourceText &Source, Schedule Plan) {
  auto After = [&](llvm::StringRef Name) {
    if (Name == DumpAfter)
      Plan.Dump = dumpSchedule(Source, Plan);
    if (Verifies)
      require(findBrokenInvariant(Plan), Name, *Plan.Of);
  };
  runAll<OnSchedule>("kernels", After, Plan, S);
  return Plan;
}

void PassRunner::afterPlanning(const FilePlan &File) {
  for (const RegionPlan &Plan : File.Regions) {
    Dump += DumpAfter == "data" ? dumpData(File.Of->Source, Plan)
                                : Plan.Kernels.Dump;
    if (!Verifies)
      continue;
    require(findBrokenInvariant(Plan.Kernels), "data", *Plan.Of);
    require(findBrokenInvariant(Plan.Data, Plan.Kernels), "data", *Plan.Of);
  }
}

FileCode PassRunner::generate(const FilePlan &File, CodeOptions Options) {
  FileCode Result = looplift::generate(File, Options);
  auto After = [&](llvm::StringRef Name) {
    if (Name == DumpAfter)
      Dump += printCode(Result);
  };
  runAll<OnCode>("code", After, Result);
  return Result;
}

} // namespace looplift
