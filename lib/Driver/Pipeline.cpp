#include "looplift/Driver/Pipeline.h"
#include "Explain.h"
#include "Instances.h"
#include "looplift/Analysis/Values.h"
#include "looplift/Frontend/Frontend.h"
#include "llvm/Support/thread.h"
#include <set>

namespace looplift {

/// Every stage between the frontend and the text, in order.
static RegionPlan planRegion(const Module &File, Region &R, Solver &S,
                             const ScheduleOptions &Options) {
  assumeEqualSizes(R);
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

static FilePlan planFile(Module &File, Solver &S,
                         const ScheduleOptions &Options) {
  FilePlan Result{&File, {}};
  for (llvm::ArrayRef<std::unique_ptr<Region>> Rest = File.Regions;
       !Rest.empty();) {
    const auto Same = Rest.take_while(
        [&](const auto &R) { return R->At == Rest.front()->At; });
    Rest = Rest.drop_front(Same.size());
    for (RegionPlan &Plan : planInstances(File, Same, [&](Region &R) {
           return planRegion(File, R, S, Options);
         }))
      Result.Regions.push_back(std::move(Plan));
  }
  return Result;
}

/// Prints the diagnostics of \p Plan, each once, and returns whether all is
/// well.
static bool report(const FilePlan &Plan, const TranslateOptions &Options,
                   llvm::raw_ostream &OS) {
  std::vector<Diagnostic> Messages = Plan.Of->Warnings;
  std::set<std::pair<unsigned, std::string>> Seen;
  for (const RegionPlan &Part : Plan.Regions)
    for (Diagnostic D : Part.Kernels.Diagnostics) {
      if (!Seen.emplace(D.At, D.Message).second)
        continue;
      D.Message = Part.Of->inUserTerms(D.Message);
      for (Note &N : D.Notes)
        N.Message = Part.Of->inUserTerms(N.Message);
      if (Part.Of->In)
        D.Notes.push_back({Part.Of->At, "in the instantiation with " +
                                            Part.Of->In->Arguments});
      Messages.push_back(std::move(D));
    }
  llvm::stable_sort(Messages, [](const Diagnostic &A, const Diagnostic &B) {
    return A.At < B.At;
  });
  bool Failed = false;
  for (Diagnostic &D : Messages) {
    if (D.KeepsOnHost && Options.RequireOffload)
      D.Severity = Diagnostic::Level::Error;
    print(D, Plan.Of->Source, OS);
    Failed |= D.Severity == Diagnostic::Level::Error;
  }
  return !Failed;
}

/// Leaves the regions of a header as they are.
static void keepOnHost(FilePlan &Header, const std::string &Why) {
  for (RegionPlan &Plan : Header.Regions)
    keepOnHost(Plan, Why);
}

static std::optional<Translation> runStages(const SourceJob &Job,
                                            const TranslateOptions &Options,
                                            llvm::raw_ostream &Diagnostics) {
  std::vector<Module> Files = parse({Job.Path, Job.Flags, Job.Directory,
                                     std::nullopt, Diagnostics.has_colors()},
                                    Diagnostics);
  if (Files.empty())
    return std::nullopt;
  Solver S;
  std::vector<FilePlan> Plans;
  Plans.reserve(Files.size());
  for (Module &File : Files)
    Plans.push_back(planFile(File, S, {Options.For, Options.StrictFP}));
  for (FilePlan &Header : llvm::drop_begin(Plans)) {
    if (Options.OnlyMainFile)
      keepOnHost(Header, "it is in a header, and only '" + Job.Path +
                             "' is written; build with 'looplift cc', or "
                             "translate the header itself");
    else if (llvm::count_if(Files, [&](const Module &File) {
               return File.HeaderPath == Header.Of->HeaderPath;
             }) > 1)
      keepOnHost(Header, "its header is included more than once");
  }
  bool Succeeded = true;
  for (const FilePlan &Plan : Plans)
    Succeeded &= report(Plan, Options, Diagnostics);
  if (!Succeeded)
    return std::nullopt;

  Translation Result;
  std::vector<std::string> Texts = emit(Plans, Options.LineDirectives);
  Result.Text = std::move(Texts.front());
  for (const auto &[Plan, Text] : llvm::zip(Plans, Texts)) {
    Result.Regions += Plan.Regions.size();
    for (const RegionPlan &Part : Plan.Regions)
      Result.Kernels += Part.Kernels.Kernels.size();
    const std::string &Path = Plan.Of->HeaderPath;
    if (!Path.empty() &&
        llvm::none_of(Result.Headers, [&](const TranslatedHeader &H) {
          return H.Path == Path;
        }))
      Result.Headers.push_back({Path, std::move(Text)});
  }
  llvm::json::Object Explanation = explain(Plans);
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
