#include "looplift/Commands/Preparation.h"
#include "looplift/Project/Build.h"
#include "looplift/Project/Project.h"
#include "looplift/Runtime/Choice.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/CompilerFlags.h"
#include "looplift/Toolchain/Devices.h"
#include "looplift/Toolchain/LaunchFlags.h"
#include "looplift/Toolchain/PrecompiledHeaders.h"
#include "looplift/Toolchain/RuntimeFlags.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

using TargetChoice = Invocation::TargetChoice;

void dropFlagsUnknownToClang(std::vector<SourceJob> &Jobs) {
  Words Dropped;
  for (SourceJob &Job : Jobs)
    Job.Flags = withoutUnknownToClang(Job.Flags, Dropped);
  sort(Dropped);
  Dropped.erase(llvm::unique(Dropped), Dropped.end());
  if (!Dropped.empty())
    reportWarning("building without flags that Clang does not know: " +
                  joinWords(Dropped));
}

Expected<Process> build(const Invocation &Call, const PreparedProgram &Program,
                        const BuildRequest &Request,
                        const std::string &Folder) {
  Expected<std::string> Executable =
      buildProgram(Program.With, Program.Files, Request, Folder);
  if (!Executable)
    return Executable.takeError();
  if (Call.Ranks > 0 &&
      (!Call.Translate.Splits || !Request.Replacements.empty())) {
    Process Job{"mpirun", {"-n", std::to_string(Call.Ranks), *Executable}};
    append(Job.Arguments, Call.ProgramArguments);
    return Job;
  }
  // Both builds get one name, since a program may print its own.
  return Process{*Executable, Call.ProgramArguments,
                 sys::path::stem(Program.Files.Sources.front().Path).str()};
}

} // namespace

Expected<Compiler> compilerFor(const Invocation &Call, const std::string &Name,
                               const Words &Flags) {
  Expected<Compiler> With = findCompiler(Name);
  if (With)
    With->CudaPath = cudaPathIn(Flags).value_or(Call.CudaPath);
  return With;
}

Expected<Compiler> compilerFor(const Invocation &Call) {
  return compilerFor(Call, Call.CompilerName,
                     Call.Input.CompilerFlags.value_or(Words()));
}

Target deviceFor(const Invocation &Call, const Compiler &With) {
  if (Call.Choice == TargetChoice::Named &&
      Call.Translate.For.Device != Target::Kind::Portable)
    return Call.Translate.For;
  return Call.NoCopies ? cpuTarget() : nativeTarget(With);
}

Expected<OffloadSetup> setupFor(const Invocation &Call, const Compiler &With,
                                const Target &Device) {
  Expected<OffloadSetup> Setup = offloadSetup(With, Device, Call.NoCopies);
  if (Setup && Call.Translate.StrictFP)
    append(Setup->Flags, strictFPFlags(With.Family));
  return Setup;
}

Expected<TranslateOptions>
translateOptions(const Invocation &Call, const std::optional<Target> &Device) {
  TranslateOptions Options = Call.Translate;
  Options.HasNoCopies = Call.NoCopies;
  if (Device) {
    Options.LineDirectives = true;
    Options.Tuning.Device = Device->Name;
    Options.IsBuiltForGpu = Device->isGpu();
    if (Call.Choice != TargetChoice::Named)
      Options.For = *Device;
  }
  if (Call.TuningPath.empty())
    return Options;
  auto Stored = std::make_shared<tuning::Database>();
  if (const std::string Problem = Stored->load(Call.TuningPath);
      !Problem.empty())
    return failure(Problem);
  // Results are for the shapes of a target, so they bring it with them.
  if (!Device && Call.Choice == TargetChoice::Default)
    Options.For = parseTarget(tuning::likelyTarget(*Stored)).value_or(Target());
  Options.Tuning.Stored = std::move(Stored);
  return Options;
}

Error translateProgram(PreparedProgram &Program, raw_ostream &Diagnostics) {
  Program.Texts.clear();
  Program.Tunable.clear();
  Program.Kernels = 0;
  // It goes on after an error, so that those of all sources are printed.
  for (const SourceJob &Job : Program.Files.Sources)
    if (std::optional<Translation> Result =
            translate(Job, Program.Options, Diagnostics)) {
      Program.Texts.push_back(replacementsFor(Job, *Result));
      Program.Kernels += Result->Kernels;
      Program.LastLines.merge(Result->LastLines);
      append_range(Program.Tunable, Result->Tunable);
    }
  return Program.Texts.size() == Program.Files.Sources.size()
             ? Error::success()
             : reportedFailure();
}

Expected<PreparedProgram> prepareProgram(const Invocation &Call, bool Runs) {
  PreparedProgram Program;
  if (Error Failure = resolveInputs(Call.Input).moveInto(Program.Files))
    return Failure;
  if (Error Failure = compilerFor(Call).moveInto(Program.With))
    return Failure;
  Program.Device = deviceFor(Call, Program.With);
  if (Error Failure =
          Runs ? checkPresent(Program.With, Program.Device) : Error::success())
    return Failure;
  if (Error Failure =
          setupFor(Call, Program.With, Program.Device).moveInto(Program.Setup))
    return Failure;
  if (Call.Translate.callsRuntime())
    if (Error Failure =
            addRuntimeFlags(Program.Files.Link, Call.Translate.Splits))
      return Failure;
  if (Program.With.Family == Compiler::Kind::Clang)
    dropFlagsUnknownToClang(Program.Files.Sources);
  // A static program would ignore an Overlay.
  auto IsStatic = [](StringRef Flag) {
    return Flag == "-static" || Flag == "--static" || Flag == "-static-pie";
  };
  erase_if(Program.Files.Link, IsStatic);
  for (SourceJob &Job : Program.Files.Sources) {
    Job.Flags =
        withoutPrecompiledHeaders(Job.Flags, Program.With.Path, Job.Directory);
    erase_if(Job.Flags, IsStatic);
    append(Job.Flags, wrapperFlags(Program.With.Path));
  }

  if (Error Failure =
          translateOptions(Call, Program.Device).moveInto(Program.Options))
    return Failure;
  if (Error Failure = introduce(Program.Files.Sources, Program.Options.Adopts))
    return Failure;
  if (Error Failure = translateProgram(Program, errs()))
    return Failure;
  if (Program.Kernels == 0)
    reportWarning("no kernel was generated, so nothing is offloaded");
  return Program;
}

Expected<Process> buildSerial(const Invocation &Call,
                              const PreparedProgram &Program,
                              const std::string &Folder) {
  BuildRequest Request = {"serial", {}, {}};
  if (Call.Translate.StrictFP)
    Request.Flags = strictFPFlags(Program.With.Family);
  return build(Call, Program, Request, Folder);
}

Expected<Process> buildOffloaded(const Invocation &Call,
                                 const PreparedProgram &Program,
                                 const std::string &Folder,
                                 const std::string &Label) {
  Expected<Process> Built =
      build(Call, Program, {Label, Program.Setup.Flags, Program.Texts}, Folder);
  if (Built && Program.Kernels != 0)
    Built->Environment = Program.Setup.Environment;
  return Built;
}

} // namespace looplift
