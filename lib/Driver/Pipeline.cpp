#include "looplift/Driver/Pipeline.h"
#include "Explain.h"
#include "looplift/Analysis/Values.h"
#include "looplift/Frontend/Frontend.h"
#include "llvm/Support/thread.h"

namespace looplift {

/// Every stage between the frontend and the text, in order.
static RegionPlan planRegion(const Module &File, Region &R, Solver &S,
                             const ScheduleOptions &Options) {
  propagateValues(R);
  settleProvisos(R, S);
  RegionPlan Plan{&R, {}, {}};
  // A kernel whose data cannot be mapped gives way to the loops inside it.
  Refusals Refused;
  do {
    Refused.merge(Plan.Data.Refused);
    Plan.Kernels = planKernels(R, Refused, S, Options);
    Plan.Data = planData(File, R, Plan.Kernels, S);
  } while (!Plan.Data.Refused.empty());
  return Plan;
}

static std::optional<Translation> runStages(const SourceJob &Job,
                                            const TranslateOptions &Options,
                                            llvm::raw_ostream &Diagnostics) {
  std::optional<Module> File =
      parse({Job.Path, Job.Flags, Job.Directory}, Diagnostics);
  if (!File)
    return std::nullopt;
  Solver S;
  Translation Result;
  std::vector<RegionPlan> Plans;
  std::vector<Diagnostic> Messages = File->Warnings;
  for (const std::unique_ptr<Region> &R : File->Regions) {
    Plans.push_back(planRegion(*File, *R, S, {Options.For, Options.StrictFP}));
    llvm::append_range(Messages, Plans.back().Kernels.Diagnostics);
    Result.Kernels += Plans.back().Kernels.Kernels.size();
  }
  bool Failed = false;
  for (Diagnostic &D : Messages) {
    if (D.KeepsOnHost && Options.RequireOffload)
      D.Severity = Diagnostic::Level::Error;
    print(D, File->Source, Diagnostics);
    Failed |= D.Severity == Diagnostic::Level::Error;
  }
  if (Failed)
    return std::nullopt;
  Result.Regions = Plans.size();
  Result.Text = emit(*File, Plans, Options.LineDirectives);
  llvm::json::Object Explanation = explain(*File, Plans);
  Result.Explanation = explanationText(Explanation);
  Result.ExplanationJSON = std::move(Explanation);
  return Result;
}

std::optional<Translation> translate(const SourceJob &Job,
                                     const TranslateOptions &Options,
                                     llvm::raw_ostream &Diagnostics) {
  // The stages recurse over expressions, and generated code has very long ones.
  constexpr unsigned StackBytes = 1U << 30;
  std::optional<Translation> Result;
  llvm::thread(std::optional(StackBytes), [&] {
    Result = runStages(Job, Options, Diagnostics);
  }).join();
  return Result;
}

} // namespace looplift
