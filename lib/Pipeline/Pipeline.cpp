#include "looplift/Pipeline/Pipeline.h"
#include "AutoOffload.h"
#include "Inlining.h"
#include "Program.h"
#include "Tuned.h"
#include "Unflattening.h"
#include "looplift/Frontend/Frontend.h"
#include "looplift/Report/Explain.h"
#include "looplift/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/thread.h"
#include <set>

namespace looplift {

/// Prints the diagnostics of \p Plan, each once, and returns whether all is
/// well.
static bool report(const FilePlan &Plan, const TranslateOptions &Options,
                   llvm::raw_ostream &OS) {
  std::vector<Diagnostic> Messages = Plan.Of->Warnings;
  // A loop in a called function is in the caller's region.
  llvm::erase_if(Messages, [&](const Diagnostic &D) {
    return llvm::any_of(Plan.Regions, [&](const RegionPlan &Part) {
      return D.KeepsOnHost &&
             llvm::any_of(Part.Kernels.Verdicts, [&](const LoopVerdict &V) {
               return V.Loop->spelling().Text.covers({D.At, D.At});
             });
    });
  });
  std::set<std::pair<unsigned, std::string>> Seen;
  for (const RegionPlan &Part : Plan.Regions)
    for (Diagnostic D : Part.Kernels.Diagnostics) {
      if (!Seen.emplace(D.At, D.Message.text()).second)
        continue;
      D.Message = Part.Of->respell(D.Message);
      for (Note &N : D.Notes)
        N.Message = Part.Of->respell(N.Message);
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
    if (D.KeepsOnHost && (Options.RequireOffload || Options.OnlyExplains))
      D.Severity = Options.RequireOffload ? Diagnostic::Level::Error
                                          : Diagnostic::Level::Warning;
    print(D, Plan.Of->Source, OS);
    Failed |= D.Severity == Diagnostic::Level::Error;
  }
  return !Failed;
}

static ScheduleOptions scheduleOptions(const TranslateOptions &Options) {
  return {Options.For,         Options.StrictFP,
          Options.KeepsLoops,  Options.ChecksKernels,
          Options.Adopts.Auto, Options.Splits,
          Options.runsOnGpu(), Options.HasNoCopies && !Options.callsRuntime()};
}

static std::vector<FilePlan> planFiles(std::vector<Module> &Files,
                                       PassRunner &Passes, const SourceJob &Job,
                                       const TranslateOptions &Options) {
  return planProgram(
      Files, Passes, scheduleOptions(Options), Options.Adopts.any(),
      [&](const Module &File) -> Remark {
        if (File.HeaderPath.empty())
          return {};
        if (Options.OnlyMainFile)
          return "it is in a header, and only " + quote(Job.Path) +
                 " is written; build with 'looplift cc', or translate the "
                 "header itself";
        const auto Inclusions = llvm::count_if(Files, [&](const Module &Other) {
          return Other.HeaderPath == File.HeaderPath;
        });
        return Inclusions > 1 ? "its header is included more than once" : "";
      });
}

/// Adds to ParseInput::RowUsers, and returns whether there was more.
static bool noteRowUsers(llvm::ArrayRef<FilePlan> Plans,
                         std::set<FilePlace> &Into) {
  const size_t Before = Into.size();
  for (const FilePlan &File : Plans)
    for (const RegionPlan &Plan : File.Regions)
      for (const LoopVerdict &V : Plan.Kernels.Verdicts)
        if ((V.Is == LoopVerdict::Kind::Kernel ||
             V.Is == LoopVerdict::Kind::Host) &&
            findIn<Access>(*V.Loop, [](const Access &A) {
              return A.At.Var && A.At.Var->Rows &&
                     A.At.Var->table().Type.Is == ValueType::Kind::Other;
            }))
          Into.emplace(File.Of->HeaderPath, V.Loop->At);
  return Into.size() > Before;
}

static std::optional<PlannedSource> planSource(ParseInput Input,
                                               const SourceJob &Job,
                                               const TranslateOptions &Options,
                                               llvm::raw_ostream &Diagnostics) {
  PlannedSource Result;
  do {
    Result.Plans.clear();
    Result.Files = parse(Input, Diagnostics);
    if (Result.Files.empty())
      return std::nullopt;
    Result.Passes = std::make_unique<PassRunner>(Options.DumpAfter);
    Result.Plans = planFiles(Result.Files, *Result.Passes, Job, Options);
  } while (learn(Result.Plans, Options.Adopts, Input.Learnt) ||
           (Options.Splits && noteRowUsers(Result.Plans, Input.RowUsers)));
  return Result;
}

static void narrowAll(std::vector<Module> &Files,
                      std::vector<FilePlan> &Plans) {
  for (auto [File, Planned] : llvm::zip_equal(Files, Plans))
    for (RegionPlan &Plan : Planned.Regions)
      for (const std::unique_ptr<Region> &R : File.Regions)
        if (R.get() == Plan.Of)
          narrowToBlocks(*R, Plan.Kernels, Plan.Data);
}

static std::string realPathOf(const Module &File, const SourceJob &Job) {
  llvm::SmallString<256> Real;
  return !File.HeaderPath.empty() ? File.HeaderPath
         : llvm::sys::fs::real_path(pathOf(Job), Real)
             ? absolutePath(pathOf(Job))
             : Real.str().str();
}

static void noteFallbacks(const SourceText &Source, const DataPlan &Data,
                          FallbackLines &Into) {
  auto Note = [&](const Stmt &First, Span Text) {
    unsigned &Last = Into[{Source.path(), Source.line(First.At)}];
    Last = std::max(Last, Source.line(Text.End));
  };
  for (const DataRegion &R : Data.DataRegions)
    for (const KernelLaunch &L : R.Launches) {
      Note(*R.Code.First, R.Code.text());
      if (!L.Of->Facts.LaunchIf.isTrue())
        Note(L.Of->loop(), L.Of->loop().spelling().Text);
    }
}

static std::optional<Translation> runStages(const SourceJob &Job,
                                            const TranslateOptions &Options,
                                            llvm::raw_ostream &Diagnostics) {
  ParseInput Input{Job.Path,
                   Job.Flags,
                   Job.Directory,
                   std::nullopt,
                   Diagnostics.has_colors(),
                   Job.Others,
                   Options.Tuning.isUsed(),
                   Options.Adopts};
  Input.IsForRanks = Options.Splits;
  std::map<std::string, std::string> Dormant;
  if (Options.HidesOpenMP)
    Input.Dormant = &Dormant;
  std::optional<PlannedSource> Written =
      planSource(Input, Job, Options, Diagnostics);
  if (!Written)
    return std::nullopt;
  auto Replan = [&](ParseInput Changed) {
    llvm::raw_null_ostream Unheard;
    return planSource(std::move(Changed), Job, Options, Unheard);
  };
  if (Options.Splits)
    Written = unflattenLoops(std::move(*Written), Input, Replan);
  // What is inferred is known by its place in the file.
  if (scheduleOptions(Options).tilesTime() && !Options.Adopts.any())
    Written = inlineSteps(std::move(*Written), Input, Replan);
  auto &[Files, Passes, Plans] = *Written;
  Translation Result;
  if (Options.Tuning.isUsed())
    Result.Tunable = applyTuning(Plans, Job, Options);
  for (const FilePlan &Plan : Plans)
    Passes->afterPlanning(Plan);
  Diagnostics << Passes->takeDump();
  bool Succeeded = true;
  for (const FilePlan &Plan : Plans)
    Succeeded &= report(Plan, Options, Diagnostics);
  if (!Succeeded)
    return std::nullopt;

  llvm::json::Object Explanation = explain(Plans);
  Result.Explanation = explanationText(Explanation);
  Result.ExplanationJSON = std::move(Explanation);
  if (Options.Splits)
    narrowAll(Files, Plans);
  std::vector<FileCode> Trees;
  for (const FilePlan &Plan : Plans)
    Trees.push_back(Passes->generate(
        Plan, {Options.ChecksKernels ? Probes::Checks
               : Options.Instruments ? Probes::Events
                                     : Probes::None,
               Options.LineDirectives, Options.HasGpuAwareMpi}));
  Diagnostics << Passes->takeDump();
  std::vector<std::string> Texts = print(Trees);
  Result.Text = std::move(Texts.front());
  for (const auto &[Plan, Text] : llvm::zip(Plans, Texts)) {
    bool IsChanged = !Plan.Of->Pragmas.empty();
    for (const RegionPlan &Part : Plan.Regions) {
      const bool IsRegion = !Part.Of->BodyOf && !Part.WhyDeclined;
      Result.Regions += IsRegion ? 1 : 0;
      Result.Kernels += Part.Kernels.Kernels.size();
      noteFallbacks(Plan.Of->Source, Part.Data, Result.LastLines);
      IsChanged |= IsRegion || Part.Data.Kept;
    }
    llvm::append_range(Result.Annotations,
                       annotationsOf(Plan, realPathOf(*Plan.Of, Job)));
    const std::string &Path = Plan.Of->HeaderPath;
    if (!Path.empty() && IsChanged &&
        llvm::none_of(Result.Headers, [&](const TranslatedHeader &H) {
          return H.Path == Path;
        }))
      Result.Headers.push_back({Path, std::move(Text)});
  }
  Dormant.erase(realPathOf(Files.front(), Job));
  for (const TranslatedHeader &Each : Result.Headers)
    Dormant.erase(Each.Path);
  for (auto &[Path, Text] : Dormant)
    Result.Headers.push_back({Path, std::move(Text)});
  return Result;
}

std::optional<Translation> translate(const SourceJob &Job,
                                     const TranslateOptions &Options,
                                     llvm::raw_ostream &Diagnostics) {
  std::optional<Translation> Result;
  onLargeStack([&] { Result = runStages(Job, Options, Diagnostics); });
  return Result;
}

void onLargeStack(llvm::function_ref<void()> Work) {
  constexpr unsigned StackBytes = 1U << 30;
  llvm::thread(std::optional(StackBytes), Work).join();
}

} // namespace looplift
