#include "Options.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <cmath>

using namespace llvm;

namespace looplift {
namespace {

constexpr unsigned Translate = 1U << 0, Explain = 1U << 1, Run = 1U << 2,
                   Check = 1U << 3, Flags = 1U << 4, Doctor = 1U << 5,
                   Cc = 1U << 6, Index = 1U << 7, Tune = 1U << 8;
constexpr unsigned WithFiles = Translate | Explain | Run | Check | Tune;

constexpr Command AllCommands[] = {
    {"", Translate, Operands::OneFile,
     "[options] FILE [-o OUT] [-p BUILD_DIR] [-- COMPILER_FLAGS]\n"
     "       looplift [options] --diff|-i [FILE...] [-p BUILD_DIR]",
     "",
     "Translates the regions of a C or C++ file that are marked with\n"
     "'#pragma looplift offload' into OpenMP offload code.",
     translateCommand},
    {"explain", Explain, Operands::FilesOrBuild,
     "[options] FILE... [-- COMPILER_FLAGS]\n"
     "       looplift explain [options] -p BUILD_DIR [-- COMPILER_FLAGS]",
     "show each loop's verdict and each transfer",
     "Shows each loop's verdict, and each transfer with its size.\n"
     "With no file, it surveys every source of the build, and ranks what\n"
     "keeps loops on the host.",
     explainCommand},
    {"run", Run, Operands::Files,
     "[options] FILE... [--args='...'] [-- COMPILER_FLAGS]",
     "translate, build and run on the best device here",
     "Translates, builds and runs a program, and exits with its status.\n"
     "Object files and libraries among the files are linked in.",
     runCommand},
    {"check", Check, Operands::Files,
     "[options] FILE... [--args='...'] [-- COMPILER_FLAGS]",
     "compare the serial and offloaded programs, and time both",
     "Builds a program as written and as translated, runs both on the same\n"
     "input, compares their exit statuses and output, and shows both times.\n"
     "It also compares each kernel's results with those of its serial loop.",
     checkCommand},
    {"tune", Tune, Operands::OptionalFiles,
     "[options] FILE... [--args='...']... --tuning=DB [-- COMPILER_FLAGS]\n"
     "       looplift tune [options] --build=COMMAND --run=COMMAND --tuning=DB",
     "find the fastest shape of each kernel, on the program's own data",
     "Stops the program at each kernel that matters, times variants of it "
     "there,\n"
     "and keeps the results in DB. The same command resumes. Each --args is "
     "one\n"
     "problem size. With no program, it only writes --report and --t4.",
     tuneCommand},
    {"cc", Cc, Operands::CommandLine, "[options] COMPILER ARGS...",
     "translate inside a build, as a compiler launcher",
     "Runs a compiler with the regions of its sources and their headers\n"
     "translated, and adds the flags that compile and link them. Use it for\n"
     "both steps, as in: make CXX='looplift cc clang++-19'",
     ccCommand},
    {"index", Index, Operands::None, "[-p BUILD_DIR]",
     "find the calls that lead from regions into other files",
     "Finds the functions that a build's regions call in other source files,\n"
     "for 'looplift cc --indexed'. The CMake function runs it for you.",
     indexCommand},
    {"flags", Flags, Operands::None, "[options]",
     "print the flags that build a translation",
     "Prints the flags that compile and link a translation, on one line.\n"
     "Without --target it prints no offload flags.",
     flagsCommand},
    {"doctor", Doctor, Operands::Flags, "[options] [-- COMPILER_FLAGS]",
     "report the compilers and devices found, and what to install",
     "Reports the compilers and devices found, tries a kernel on each device,\n"
     "and names the packages that are missing. With --target, it only tells\n"
     "whether the compiler can build for that device, which may be elsewhere.\n"
     "Where micromamba, mamba or conda is in PATH, it installs the CUDA tools\n"
     "or the ROCm libraries that Clang lacks into looplift's cache.",
     doctorCommand},
};

Error setTarget(Invocation &Call, StringRef Name) {
  if (Name == "native") {
    Call.Choice = Invocation::TargetChoice::Native;
    Call.Translate.For = Target();
    return Error::success();
  }
  std::optional<Target> Named = parseTarget(Name);
  if (!Named)
    return failure("expected portable, cpu, sm_NN, gfxNNN, spir64 or native" +
                   suggestion(Name, {"portable", "cpu", "native"}));
  Call.Choice = Invocation::TargetChoice::Named;
  Call.Translate.For = *Named;
  return Error::success();
}

Error setTolerance(double &Tolerance, StringRef Text) {
  if (!to_float(Text, Tolerance) || !std::isfinite(Tolerance) || Tolerance < 0)
    return failure("expected a number that is not negative");
  return Error::success();
}

Error setRelativeTolerance(Invocation &Call, StringRef Text) {
  // Whoever names a tolerance means that one, and no other allowance.
  Call.Rules.AllowLastDigit = false;
  Error Failure = setTolerance(Call.Rules.Relative, Text);
  Call.Tune.How.Relative = Call.Rules.Relative;
  return Failure;
}

Error setAbsoluteTolerance(Invocation &Call, StringRef Text) {
  Error Failure = setTolerance(Call.Rules.Absolute, Text);
  Call.Tune.How.Absolute = Call.Rules.Absolute;
  return Failure;
}

Error setSeconds(double &Seconds, StringRef Text) {
  if (!to_float(Text, Seconds) || !std::isfinite(Seconds) || Seconds <= 0)
    return failure("expected a positive number of seconds");
  return Error::success();
}

Error setCount(unsigned &Count, StringRef Text) {
  if (!to_integer(Text, Count, 10) || Count == 0)
    return failure("expected a positive integer");
  return Error::success();
}

Error setStrategy(Invocation &Call, StringRef Name) {
  constexpr StringRef Names[] = {"guided", "random", "exhaustive"};
  const StringRef *Found = find(Names, Name);
  if (Found == std::end(Names))
    return failure("expected guided, random or exhaustive" +
                   suggestion(Name, Names));
  Call.Tune.Search.By = static_cast<tuning::Strategy>(Found - Names);
  return Error::success();
}

Error setCache(Invocation &Call, StringRef State) {
  if (State != "cold" && State != "warm")
    return failure("expected cold or warm");
  Call.Tune.How.IsCold = State == "cold";
  return Error::success();
}

Error addPattern(Words &Patterns, StringRef Pattern) {
  std::string Why;
  if (!Regex(Pattern).isValid(Why))
    return failure(Why);
  Patterns.push_back(Pattern.str());
  return Error::success();
}

Error addProgramArguments(Invocation &Call, StringRef Text) {
  Expected<Words> Split = splitWords(Text);
  if (!Split)
    return Split.takeError();
  append(Call.ProgramArguments, *Split);
  Call.Tune.Problems.push_back(*Split);
  return Error::success();
}

template <typename Field, typename Value> Error set(Field &To, Value From) {
  To = std::move(From);
  return Error::success();
}

Error instrument(Invocation &Call, StringRef) {
  Call.Translate.Instruments = Call.Input.FindsRuntimeHeader = true;
  return Error::success();
}

constexpr Option AllOptions[] = {
    {"-o", "OUT", Translate, "write to OUT instead of standard output",
     [](Invocation &C, StringRef V) { return set(C.Output, V.str()); }},
    {"-i", "", Translate, "edit the sources and their headers, all or none",
     [](Invocation &C, StringRef) { return set(C.EditsInPlace, true); }},
    {"--diff", "", Translate, "print the edits as a patch for 'git apply'",
     [](Invocation &C, StringRef) { return set(C.PrintsPatch, true); }},
    {"--annotate", "", Translate, "write only the pragmas that --auto infers",
     [](Invocation &C, StringRef) { return set(C.Annotates, true); }},
    {"-p", "BUILD_DIR", WithFiles | Cc | Index,
     "the build's compile_commands.json, or its folder",
     [](Invocation &C, StringRef V) {
       return set(C.Input.BuildPath, V.str());
     }},
    {"--indexed", "", Cc,
     "with -p: the build runs 'looplift index' before it compiles",
     [](Invocation &C, StringRef) { return set(C.IsIndexed, true); }},
    {"--target", "TARGET", WithFiles | Cc | Flags | Doctor,
     "portable, cpu, sm_NN, gfxNNN, spir64 or native", setTarget},
    {"--strict-fp", "", WithFiles | Cc | Flags,
     "keep the order of floating-point operations",
     [](Invocation &C, StringRef) { return set(C.Translate.StrictFP, true); }},
    {"--keep-loops", "", WithFiles | Cc,
     "keep the loops as they are written, whatever the target",
     [](Invocation &C, StringRef) {
       return set(C.Translate.KeepsLoops, true);
     }},
    {"--dump-after", "PASS", Translate,
     "print each region after a pass, on standard error",
     [](Invocation &C, StringRef Pass) -> Error {
       if (!is_contained(passNames(), Pass))
         return failure("there is no pass '" + Pass + "'; they are " +
                        join(passNames(), ", "));
       return set(C.Translate.DumpAfter, Pass.str());
     }},
    {"--require-offload", "", WithFiles | Cc,
     "make a loop that stays on the host an error",
     [](Invocation &C, StringRef) {
       return set(C.Translate.RequireOffload, true);
     }},
    {"--line-directives", "", WithFiles & ~Tune,
     "emit #line directives that name the original file",
     [](Invocation &C, StringRef) {
       return set(C.Translate.LineDirectives, true);
     }},
    {"--auto", "", WithFiles | Cc | Index,
     "find the regions, wherever the work outweighs the copies",
     [](Invocation &C, StringRef) {
       return set(C.Translate.Adopts.Auto, true);
     }},
    {"--from-omp", "", WithFiles | Cc | Index,
     "turn OpenMP loops into kernels, and keep their data on the device",
     [](Invocation &C, StringRef) {
       return set(C.Translate.Adopts.FromOpenMP, true);
     }},
    {"--instrument", "", WithFiles | Cc,
     "call the runtime, for profiles, traces and junk in unwritten memory",
     instrument},
    {"--mpi", "", Translate | Explain | Run | Check | Cc | Flags,
     "split the kernels of a serial program over the ranks of an MPI job",
     [](Invocation &C, StringRef) { return set(C.Translate.Splits, true); }},
    {"--gpu-aware-mpi", "", WithFiles | Cc,
     "give MPI the device's addresses, without asking whether it takes them",
     [](Invocation &C, StringRef) {
       return set(C.Translate.HasGpuAwareMpi, true);
     }},
    {"--ranks", "N", Run | Check, "start the program with mpirun, on N ranks",
     [](Invocation &C, StringRef V) { return setCount(C.Ranks, V); }},
    {"--profile", "", Run, "instrument, and print where the time went",
     [](Invocation &C, StringRef V) {
       C.Profiles = true;
       return instrument(C, V);
     }},
    {"--outputs-only", "", Check,
     "do not compare each kernel with its serial loop",
     [](Invocation &C, StringRef) { return set(C.ComparesKernels, false); }},
    {"--json", "", Explain, "print one JSON object",
     [](Invocation &C, StringRef) { return set(C.JSON, true); }},
    {"--html", "FILE", Explain,
     "write the source with each loop's verdict, as one page",
     [](Invocation &C, StringRef V) { return set(C.PagePath, V.str()); }},
    {"--sarif", "FILE", Explain, "write the verdicts as a SARIF 2.1.0 log",
     [](Invocation &C, StringRef V) { return set(C.SarifPath, V.str()); }},
    {"--jobs", "N", Translate | Explain,
     "sources to read at once (default: one a core)",
     [](Invocation &C, StringRef V) { return setCount(C.Jobs, V); }},
    {"--args", "WORDS", Run | Check | Tune,
     "the program's arguments, quoted as in a shell", addProgramArguments},
    {"--compiler", "PATH", WithFiles | Flags | Doctor,
     "the compiler that builds the output (default: Clang 19)",
     [](Invocation &C, StringRef V) { return set(C.CompilerName, V.str()); }},
    {"--cuda-path", "FOLDER", Run | Check | Tune | Cc | Flags | Doctor,
     "the CUDA toolkit for Clang (default: the first whose images load)",
     [](Invocation &C, StringRef V) { return set(C.CudaPath, V.str()); }},
    {"--no-install", "", Doctor, "do not install a toolkit that is missing",
     [](Invocation &C, StringRef) { return set(C.Installs, false); }},
    {"--no-copies", "", Run | Check | Tune | Cc | Flags | Doctor,
     "run kernels on the CPU in the host's own memory",
     [](Invocation &C, StringRef) { return set(C.NoCopies, true); }},
    {"--rtol", "X", Check,
     "relative tolerance (default: 1e-6, or one in the last digit)",
     setRelativeTolerance},
    {"--atol", "X", Check, "absolute tolerance (default: 0)",
     setAbsoluteTolerance},
    {"--ignore", "REGEX", Check, "skip the lines that match, such as timings",
     [](Invocation &C, StringRef V) {
       return addPattern(C.Rules.IgnoredLines, V);
     }},
    {"--ignore-file", "REGEX", Check,
     "skip the written files whose paths match",
     [](Invocation &C, StringRef V) {
       return addPattern(C.Rules.IgnoredFiles, V);
     }},
    {"--runtime", "", Flags, "add the flags that link looplift's own library",
     [](Invocation &C, StringRef) { return set(C.WantsRuntime, true); }},
    {"--tuning", "DB", WithFiles | Cc, "the file of tuning results",
     [](Invocation &C, StringRef V) { return set(C.TuningPath, V.str()); }},
    {"--variants", "", Translate | Run | Check | Cc,
     "build in each kernel's variants, for LOOPLIFT_TUNE=online",
     [](Invocation &C, StringRef) {
       return set(C.Translate.Tuning.HasVariants, true);
     }},
    {"--budget", "SECONDS", Tune,
     "stop after about this long (default: 60, unless exhaustive)",
     [](Invocation &C, StringRef V) { return setSeconds(C.Tune.Seconds, V); }},
    {"--evaluations", "N", Tune, "measure this many configurations in all",
     [](Invocation &C, StringRef V) {
       return setCount(C.Tune.Evaluations, V);
     }},
    {"--strategy", "NAME", Tune, "guided (the default), random or exhaustive",
     setStrategy},
    {"--seed", "N", Tune, "for another random order (default: 1)",
     [](Invocation &C, StringRef V) {
       return setCount(C.Tune.Search.Seed, V);
     }},
    {"--cache", "STATE", Tune,
     "cold, which flushes it before each run (the default), or warm", setCache},
    {"--rtol", "X", Tune,
     "relative tolerance (default: 1e-9, and 1e-4 for float)",
     setRelativeTolerance},
    {"--atol", "X", Tune,
     "absolute tolerance (default: that of an array's largest value)",
     setAbsoluteTolerance},
    {"--timeout", "SECONDS", Tune,
     "when a variant has hung (default: by the serial loop's time)",
     [](Invocation &C, StringRef V) { return setSeconds(C.Tune.Timeout, V); }},
    {"--jobs", "N", Tune, "compilers to run at once (default: one a core)",
     [](Invocation &C, StringRef V) { return setCount(C.Tune.Jobs, V); }},
    {"--build", "COMMAND", Tune,
     "a shell command that recompiles a project through looplift",
     [](Invocation &C, StringRef V) { return set(C.Tune.Build, V.str()); }},
    {"--run", "COMMAND", Tune, "a shell command that runs it; --args are added",
     [](Invocation &C, StringRef V) { return set(C.Tune.Run, V.str()); }},
    {"--compile-only", "", Tune,
     "record registers and spills, which needs no GPU",
     [](Invocation &C, StringRef) { return set(C.Tune.OnlyCompiles, true); }},
    {"--report", "FILE", Tune, "write the results as one HTML page",
     [](Invocation &C, StringRef V) { return set(C.Tune.Page, V.str()); }},
    {"--t4", "FILE", Tune, "write the results in the T4 JSON format",
     [](Invocation &C, StringRef V) { return set(C.Tune.T4, V.str()); }},
};

} // namespace

ArrayRef<Command> commands() { return AllCommands; }
ArrayRef<Option> options() { return AllOptions; }

std::string suggestion(StringRef Given, ArrayRef<StringRef> Known) {
  StringRef Nearest;
  // Two edits cover a swap of letters, but turn any very short word into any
  // other.
  unsigned Least = Given.size() <= 2 ? 2 : 3;
  for (StringRef Candidate : Known) {
    bool Abbreviates = Given.size() > 3 && Candidate.starts_with(Given);
    unsigned Distance =
        Abbreviates ? 1 : Given.edit_distance_insensitive(Candidate);
    if (Distance < Least) {
      Least = Distance;
      Nearest = Candidate;
    }
  }
  return Nearest.empty() ? "" : ("; did you mean '" + Nearest + "'?").str();
}

} // namespace looplift
