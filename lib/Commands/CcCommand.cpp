#include "looplift/Commands/Commands.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Project/BuildIndex.h"
#include "looplift/Project/CompileDatabase.h"
#include "looplift/Project/Launch.h"
#include "looplift/Project/TunedBuild.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/TemporaryFolder.h"
#include "looplift/Toolchain/CompilerFlags.h"
#include "looplift/Toolchain/LaunchFlags.h"
#include "looplift/Toolchain/NativeCache.h"
#include "looplift/Toolchain/PrecompiledHeaders.h"
#include "looplift/Toolchain/RegionScan.h"
#include "looplift/Toolchain/RuntimeFlags.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

using Goal = CompilerCommand::Goal;
using Role = CompilerArgument::Kind;

/// What compilers call standard input in messages and in __FILE__.
constexpr const char *InputName = "<stdin>";

bool isCompiled(const CompilerArgument &Argument) {
  return Argument.Role == Role::Source || Argument.Role == Role::Header;
}

bool isStandardInput(const CompilerArgument &Argument) {
  return Argument.Role == Role::Source &&
         (Argument.Path == "-" || Argument.Path == "/dev/stdin");
}

/// One command of a build. It scans the sources, and runs the command with
/// their translations if there are regions, and as it was written otherwise.
class LaunchedStep {
public:
  LaunchedStep(const Invocation &Call, CompilerCommand Command)
      : Call(Call), Command(std::move(Command)), Flags(this->Command.flags()) {}

  Expected<int> run() {
    if (any_of(Command.Arguments, isStandardInput))
      if (Error Failure = readInput())
        return Failure;
    if (Error Failure = scan())
      return Failure;
    if (Error Failure = Call.Input.BuildPath ? readPlans(*Call.Input.BuildPath)
                                             : introduceSources())
      return Failure;
    for (const auto &[Index, Own] : Others)
      if (!Own.Called.empty() && !is_contained(WithRegions, Index) &&
          !turnsOpenMPOff(Flags))
        WithRegions.push_back(Index);
    if (!WithRegions.empty() && turnsOpenMPOff(Flags)) {
      std::string Message = "-fno-openmp keeps the regions of '" +
                            Command.Arguments[WithRegions.front()].Path +
                            "' on the host";
      if (Call.Translate.RequireOffload)
        return failure(Message);
      reportWarning(Message);
      WithRegions.clear();
      KeepsPragmas = true;
    }
    return WithRegions.empty() ? passThrough() : translateAndLaunch();
  }

private:
  using FolderUse = function_ref<Expected<int>(const std::string &)>;

  Error readInput() {
    auto Buffer = MemoryBuffer::getSTDIN();
    if (!Buffer)
      return failure("cannot read standard input: " +
                     Buffer.getError().message());
    Input = (*Buffer)->getBuffer().str();
    return Error::success();
  }

  /// Calls \p Use with a temporary folder that holds standard input, if that is
  /// a source, under InputName.
  Expected<int> inFolder(FolderUse Use) const {
    return withTemporaryFolder<int>(
        [&](const std::string &Folder) -> Expected<int> {
          if (Input)
            if (Error Failure = writeFile(Folder + "/" + InputName, *Input))
              return Failure;
          return Use(Folder);
        });
  }

  /// \p Folder matters only to standard input.
  SourceJob jobFor(const CompilerArgument &Source,
                   const std::string &Folder) const {
    SourceJob Job = {Source.Path, {"-x" + Source.Language}, ""};
    if (isStandardInput(Source))
      append(Job.Flags, {"-iquote", "."});
    append(Job.Flags, ReadingFlags);
    if (isStandardInput(Source))
      return {InputName, anchorIncludePaths(Job.Flags), Folder};
    return Job;
  }

  Error scanSource(size_t Index, const std::string &Folder) {
    const CompilerArgument &Source = Command.Arguments[Index];
    SourceJob Job = jobFor(Source, Folder);
    if (isStandardInput(Source))
      Job.Path = Folder + "/" + InputName;
    // A pipe can be read only once, and a missing file is the compiler's to
    // report.
    if (!sys::fs::is_regular_file(Job.Path))
      return Error::success();
    // Flags that hide in a response file would escape the scan's search.
    if (Command.UsesResponseFile && none_of(Job.Flags, mentionsPragma))
      if (Error Failure = throughResponseFile(Job.Flags, Folder + "/scan.rsp")
                              .moveInto(Job.Flags))
        return Failure;
    Words Preprocessor = Command.Wrappers;
    Preprocessor.push_back(Command.Program);
    append(Preprocessor, Job.Flags);
    const bool MayInfer =
        (Call.Translate.Adopts.any() || Call.Translate.Splits) &&
        Source.Role == Role::Source && !turnsOpenMPOff(Flags);
    if (!MayInfer && !hasRegions(Preprocessor, Job.Path))
      return Error::success();
    // A precompiled header is only ever used by sources without regions.
    if (Source.Role == Role::Header)
      KeepsPragmas = true;
    else
      WithRegions.push_back(Index);
    return Error::success();
  }

  Error scan() {
    std::vector<size_t> Sources;
    for (const auto &[Index, Each] : enumerate(Command.Arguments))
      if (isCompiled(Each))
        Sources.push_back(Index);
    if (Sources.empty())
      return Error::success();
    ReadingFlags =
        withoutPrecompiledHeaders(flagsForReading(Flags), Command.Program);
    append(ReadingFlags, wrapperFlags(Command.Program));
    auto ScanAll = [&](const std::string &Folder) -> Expected<int> {
      for (size_t Index : Sources)
        if (Error Failure = scanSource(Index, Folder))
          return Failure;
      return ExitDone;
    };
    return (Input || Command.UsesResponseFile ? inFolder(ScanAll) : ScanAll(""))
        .takeError();
  }

  std::vector<size_t> sourceFiles() const {
    std::vector<size_t> Found;
    for (const auto &[Index, Each] : enumerate(Command.Arguments))
      if (Each.Role == Role::Source && !isStandardInput(Each) &&
          sys::fs::is_regular_file(Each.Path))
        Found.push_back(Index);
    return Found;
  }

  /// The compiler includes each plan, so that its dependency file names it.
  Error readPlans(const std::string &BuildPath) {
    for (const size_t Index : sourceFiles()) {
      Expected<SourcePlan> Plan =
          planFor(Command.Arguments[Index].Path, databaseAt(BuildPath),
                  Call.IsIndexed, Call.Translate.Adopts);
      if (!Plan)
        return Plan.takeError();
      Others[Index] = std::move(Plan->Others);
      if (!Plan->Path.empty())
        append(PlanFlags, {"-include", Plan->Path});
    }
    return Error::success();
  }

  /// Without a database, regions can call into the other sources of the
  /// command.
  Error introduceSources() {
    const std::vector<size_t> Indices =
        WithRegions.empty() ? std::vector<size_t>{} : sourceFiles();
    std::vector<SourceJob> Jobs;
    for (const size_t Index : Indices)
      Jobs.push_back(jobFor(Command.Arguments[Index], ""));
    if (Error Failure = introduce(Jobs, Call.Translate.Adopts))
      return Failure;
    for (const auto &[Index, Job] : zip_equal(Indices, Jobs))
      Others[Index] = Job.Others;
    return Error::success();
  }

  Target device(const Compiler &With) const {
    if (Call.Choice == Invocation::TargetChoice::Named &&
        Call.Translate.For.Device != Target::Kind::Portable)
      return Call.Translate.For;
    if (std::optional<Target> Chosen = deviceChosenBy(Flags))
      return *Chosen;
    return Call.NoCopies ? cpuTarget() : rememberedNativeTarget(With);
  }

  /// A device that the user's flags choose still needs what goes with it.
  Expected<Words> neededFlags(const Compiler &With,
                              const Target &Device) const {
    Invocation Asked = Call;
    std::optional<Target> Chosen = deviceChosenBy(Flags);
    Asked.NoCopies &= !Chosen;
    if (Chosen && Chosen->Device == Target::Kind::Portable)
      Chosen = rememberedNativeTarget(With);
    Expected<OffloadSetup> Setup =
        setupFor(Asked, With, Chosen.value_or(Device));
    if (!Setup)
      return Setup.takeError();
    return Setup->Flags;
  }

  Expected<Compiler> compiler() const {
    return compilerFor(Call, Command.Program, Flags);
  }

  /// Those of them that a link lacks, and the runtime if translations call it.
  Expected<Words> linkFlags(const Compiler &With, const Target &Device,
                            const Words &Needed) const {
    Words Missing = missingFlags(Needed, Flags, /*Links=*/true);
    if (!Tuner && !Call.Translate.callsRuntime())
      return Missing;
    if (Tuner && With.usesLibomptarget() &&
        Device.Device == Target::Kind::Nvidia)
      append(Missing, PtxasReportFlags);
    if (Error Failure = addRuntimeFlags(Missing, Call.Translate.Splits))
      return Failure;
    return Missing;
  }

  bool hidesOpenMP() const {
    return !turnsOpenMPOn(Flags) && !Call.Translate.Adopts.FromOpenMP;
  }

  /// A tuner that runs the build has the last word on its kernels.
  Expected<TranslateOptions> optionsFor(const Target &Device) const {
    Expected<TranslateOptions> Options = translateOptions(Call, Device);
    if (Options)
      Options->HidesOpenMP = hidesOpenMP();
    if (!Options || !Tuner)
      return Options;
    Options->Tuning.Stored = nullptr;
    Options->Tuning.HasVariants = true;
    if (Error Failure = orderedVariants(*Tuner).moveInto(Options->Tuning.Only))
      return Failure;
    return Options;
  }

  /// Whether the command links anything that may have come from regions.
  bool linksOtherCode() const {
    return Command.Does == Goal::Link && !turnsOpenMPOff(Flags) &&
           (Call.Translate.Instruments || Call.Translate.Splits ||
            any_of(Command.Arguments, [](const CompilerArgument &Each) {
              return Each.Role == Role::OtherInput ||
                     Each.Spelling.front().starts_with("-l");
            }));
  }

  Expected<int> passThrough() const {
    Words Line = Call.Launched;
    // Any other compiler cannot have built a region.
    if (linksOtherCode())
      if (auto With = expectedToOptional(compiler())) {
        // The flags for the link must not reach its sources.
        if (hidesOpenMP() && !sourceFiles().empty())
          return translateAndLaunch();
        const Target Device = device(*With);
        Words Needed, Missing;
        if (Error Failure = neededFlags(*With, Device).moveInto(Needed))
          return Failure;
        if (Error Failure = linkFlags(*With, Device, Needed).moveInto(Missing))
          return Failure;
        Line.insert(Line.begin() + Command.FirstArgument, Missing.begin(),
                    Missing.end());
      }
    append(Line, PlanFlags);
    if (KeepsPragmas)
      Line.emplace_back("-Wno-unknown-pragmas");
    if (!Input)
      return becomeProcess(Line);
    return inFolder([&](const std::string &Folder) -> Expected<int> {
      Expected<Outcome> Result =
          runProcess({.Program = Line.front(),
                      .Arguments = ArrayRef(Line).drop_front().vec(),
                      .Input = Folder + "/" + InputName});
      if (!Result)
        return Result.takeError();
      return Result->Status;
    });
  }

  /// Translates every source with regions, so that all their errors are shown.
  Error translateAll(Launch &What, const TranslateOptions &Options,
                     const std::string &Folder) const {
    for (size_t Index : WithRegions) {
      SourceJob Job = jobFor(Command.Arguments[Index], Folder);
      if (const auto Found = Others.find(Index); Found != Others.end())
        Job.Others = Found->second;
      if (Error Failure =
              Tuner ? noteSource(*Tuner, {Job, Options}) : Error::success())
        return Failure;
      if (std::optional<Translation> Result = translate(Job, Options, errs()))
        What.Translations[Index] = replacementsFor(Job, *Result);
    }
    return What.Translations.size() == WithRegions.size() ? Error::success()
                                                          : reportedFailure();
  }

  /// Feeds the compiler the translation of standard input. Clang reads a source
  /// once for each device, so it gets a name that it can open again.
  Error redirectInput(Launch &What, const std::string &Folder) const {
    What.Input = Folder + "/" + InputName;
    for (auto [Index, Each] : enumerate(What.Command.Arguments)) {
      if (!isStandardInput(Each))
        continue;
      if (What.With.isClang())
        Each.Spelling = {"-iquote", ".", "/dev/stdin"};
      auto Found = What.Translations.find(Index);
      if (Found == What.Translations.end())
        continue;
      if (Error Failure = writeFile(What.Input, Found->second.front().Text))
        return Failure;
      Found->second.erase(Found->second.begin());
    }
    return Error::success();
  }

  Expected<int> translateAndLaunch() const {
    Launch What;
    What.Command = Command;
    What.HidesOpenMP = hidesOpenMP();
    if (!PlanFlags.empty())
      What.Command.Arguments.push_back({Role::Flag, PlanFlags});
    if (Error Failure = compiler().moveInto(What.With))
      return Failure;
    Target Device = device(What.With);
    Words Needed;
    if (Error Failure = neededFlags(What.With, Device).moveInto(Needed))
      return Failure;
    What.CompileFlags = missingFlags(Needed, Flags, /*Links=*/false);
    if (Error Failure =
            linkFlags(What.With, Device, Needed).moveInto(What.LinkFlags))
      return Failure;

    TranslateOptions Options;
    if (Error Failure = optionsFor(Device).moveInto(Options))
      return Failure;
    // Interrupts wait while there is a folder, so it is made as late as can be.
    if (!Input)
      if (Error Failure = translateAll(What, Options, ""))
        return Failure;
    return inFolder([&](const std::string &Folder) -> Expected<int> {
      if (Input) {
        if (Error Failure = translateAll(What, Options, Folder))
          return Failure;
        if (Error Failure = redirectInput(What, Folder))
          return Failure;
      }
      return launch(What, Folder);
    });
  }

  const Invocation &Call;
  const CompilerCommand Command;
  const Words Flags;
  const std::optional<std::string> Tuner = tunerFolder();
  Words ReadingFlags;
  /// Standard input, if it is one of the sources.
  std::optional<std::string> Input;
  /// Indices in Command.Arguments. These sources have regions, or functions
  /// that regions call.
  std::vector<size_t> WithRegions;
  std::map<size_t, CrossTUInfo> Others;
  Words PlanFlags;
  /// Whether the compiler will meet pragmas that it does not know.
  bool KeepsPragmas = false;
};

} // namespace

Expected<int> ccCommand(const Invocation &Given) {
  Invocation Call = Given;
  CompilerCommand Command = parseCompilerCommand(Call.Launched);
  if (Call.Input.FindsRuntimeHeader && any_of(Command.Arguments, isCompiled)) {
    Call.Launched.push_back(runtimeHeaderFlag());
    Command = parseCompilerCommand(Call.Launched);
  }
  // A build may name looplift twice, as its launcher and in its compiler.
  bool IsNested = any_of(Command.Wrappers, [](StringRef Word) {
    return sys::path::filename(Word) == "looplift";
  });
  if (IsNested || Command.Does == Goal::Other)
    return becomeProcess(Call.Launched);
  return LaunchedStep(Call, std::move(Command)).run();
}

} // namespace looplift
