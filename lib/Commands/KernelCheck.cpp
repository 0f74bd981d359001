#include "KernelCheck.h"
#include "looplift/Project/Build.h"
#include "looplift/Runtime/CheckReport.h"
#include "looplift/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace looplift {

using tuning::Record;

/// Whether kernels of \p Job may use memory that was never mapped.
static bool hasUnifiedMemory(const Compiler &With, const SourceJob &Job) {
  Words Arguments = Job.Flags;
  append(Arguments, {"-E", "-fopenmp", Job.Path});
  return is_contained(Job.Flags, "-fopenmp-force-usm") ||
         askProgram(With.Path, Arguments, Job.Directory)
                 .value_or("")
                 .find("unified_shared_memory") != std::string::npos;
}

/// Device code calls the strict device's library on every access. It cannot
/// share a program with a sanitizer.
static bool putOnStrictDevice(PreparedProgram &Program) {
  if (Program.Device.Device != Target::Kind::Cpu ||
      Program.Setup.Environment.empty() ||
      any_of(Program.Files.Sources, [&](const SourceJob &Job) {
        return any_of(Job.Flags,
                      [](StringRef Flag) {
                        return Flag.starts_with("-fsanitize=");
                      }) ||
               hasUnifiedMemory(Program.With, Job);
      }))
    return false;
  append(Program.Setup.Flags, {"-Xarch_device", "-fsanitize=kernel-address"});
  // Clang 22 would hand a plain -mllvm to the linker.
  for (const std::string Option :
       {"instrumentation-with-call-threshold=0", "kernel-mem-intrinsic-prefix",
        "stack=0", "globals=0", "opt-same-temp=0", "instrument-atomics=0"})
    append(Program.Setup.Flags,
           {"-Xclang", "-mllvm", "-Xclang", "-asan-" + Option});
  append(Program.Files.Link, {"-L" + libraryFolder(), "-llooplift-strict",
                              "-Wl,-rpath," + libraryFolder()});
  // Two teams of three threads, however few cores there are, so that races
  // show.
  append(Program.Setup.Environment,
         {"LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0", "KMP_TEAMS_THREAD_LIMIT=6",
          "OMP_NUM_TEAMS=2", "OMP_TEAMS_THREAD_LIMIT=3",
          "OMP_WAIT_POLICY=passive", "KMP_WARNINGS=off"});
  return true;
}

Expected<KernelCheck> KernelCheck::build(const Invocation &Call,
                                         PreparedProgram Program,
                                         const std::string &Folder) {
  Program.Options.ChecksKernels = true;
  Program.Options.Tuning.HasVariants = false;
  // Its warnings are those that the first translation has printed.
  std::string Messages;
  raw_string_ostream Diagnostics(Messages);
  if (Error Failure = translateProgram(Program, Diagnostics)) {
    errs() << Messages;
    return Failure;
  }
  KernelCheck Result;
  Result.IsStrict = putOnStrictDevice(Program);
  Result.Tolerances = Call.Tune.How;
  Result.Sources = Program.Files.Sources;
  if (Error Failure = buildOffloaded(Call, Program, Folder, "checked")
                          .moveInto(Result.Built))
    return Failure;
  return Result;
}

Process KernelCheck::process(double Seconds,
                             const KernelFinding *Junked) const {
  Process Result = Built;
  const Record Orders =
      Record{"check"}
          .add("report", Built.Program + ".report")
          .add("seconds", Seconds)
          .add("rtol", Tolerances.Relative)
          .add("atol", Tolerances.Absolute)
          .add("junk", Junked ? Junked->front().text("id") : "");
  append(Result.Environment, {runtime::CheckVariable + ("=" + Orders.line())});
  return Result;
}

KernelReport KernelCheck::takeReport() const {
  namespace finding = runtime::finding;
  const std::string Path = Built.Program + ".report";
  const std::string Text = textOrEmpty(Path);
  std::ignore = sys::fs::remove(Path);
  KernelReport Result;
  KernelFinding *Last = nullptr;
  for (const StringRef Line : split(Text, '\n')) {
    const Record Each = Record::parse(Line).value_or(Record());
    if (Each.Word == finding::Fault)
      Last = &Result.Fault.emplace();
    else if (Each.Word == finding::Doubt)
      Last = &Result.Doubt.emplace();
    else if (Each.Word == finding::Scratch)
      Last = &Result.Scratches.emplace_back();
    if (Each.Word == finding::End) {
      Result.Launches += static_cast<size_t>(Each.number("launches"));
      (Each.number("stopped") != 0 ? Result.WasStopped : Result.HasEnded) =
          true;
    } else if (Last && Each.has("text")) {
      Last->push_back(Each);
    }
  }
  return Result;
}

void KernelCheck::print(const KernelFinding &Found) const {
  for (const Record &Each : Found) {
    const std::string Path = Each.text("file");
    std::string Bytes;
    for (const SourceJob &Job : Sources)
      if (Bytes.empty())
        Bytes = textOrEmpty(pathOf({Path, {}, Job.Directory}));
    const auto At = static_cast<unsigned>(std::min<size_t>(
        static_cast<size_t>(Each.number("offset")), Bytes.size()));
    const SourceText Source(Path, std::move(Bytes));
    if (&Each == &Found.front())
      looplift::print({Diagnostic::Level::Error, At, Each.text("text")}, Source,
                      errs());
    else
      looplift::print(Note{At, Each.text("text")}, Source, errs());
  }
}

} // namespace looplift
