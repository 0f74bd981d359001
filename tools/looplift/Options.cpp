#include "Options.h"
#include "looplift/Driver/Report.h"
#include "looplift/Driver/TargetNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <cmath>

using namespace llvm;

namespace looplift {
namespace {

constexpr unsigned Translate = 1U << 0, Explain = 1U << 1, Run = 1U << 2,
                   Check = 1U << 3, Flags = 1U << 4, Doctor = 1U << 5,
                   Cc = 1U << 6, Index = 1U << 7;
constexpr unsigned WithFiles = Translate | Explain | Run | Check;

constexpr Command AllCommands[] = {
    {"", Translate, Operands::OneFile,
     "[options] FILE [-o OUT] [-p BUILD_DIR] [-- COMPILER_FLAGS]", "",
     "Translates the regions of a C or C++ file that are marked with\n"
     "'#pragma looplift offload' into OpenMP offload code.",
     translateCommand},
    {"explain", Explain, Operands::Files,
     "[options] FILE... [-- COMPILER_FLAGS]",
     "show each loop's verdict and each transfer",
     "Shows each loop's verdict, and each transfer with its size.",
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
     "input, compares their exit statuses and output, and shows both times.",
     checkCommand},
    {"cc", Cc, Operands::CommandLine, "[options] COMPILER ARGS...",
     "translate inside a build, as a compiler launcher",
     "Runs Clang or GCC with the regions of its sources and their headers\n"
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
     "whether the compiler can build for that device, which may be elsewhere.",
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
    return failure("expected portable, cpu, sm_NN, gfxNNN or native" +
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
  return setTolerance(Call.Rules.Relative, Text);
}

Error addIgnoredLines(Invocation &Call, StringRef Pattern) {
  std::string Why;
  if (!Regex(Pattern).isValid(Why))
    return failure(Why);
  Call.Rules.IgnoredLines.push_back(Pattern.str());
  return Error::success();
}

Error addProgramArguments(Invocation &Call, StringRef Text) {
  Expected<Words> Split = splitWords(Text);
  if (!Split)
    return Split.takeError();
  append(Call.ProgramArguments, *Split);
  return Error::success();
}

template <typename Field, typename Value> Error set(Field &To, Value From) {
  To = std::move(From);
  return Error::success();
}

constexpr Option AllOptions[] = {
    {"-o", "OUT", Translate, "write to OUT instead of standard output",
     [](Invocation &C, StringRef V) { return set(C.Output, V.str()); }},
    {"-p", "BUILD_DIR", WithFiles | Cc | Index,
     "the build's compile_commands.json, or its folder",
     [](Invocation &C, StringRef V) {
       return set(C.Input.BuildPath, V.str());
     }},
    {"--indexed", "", Cc,
     "with -p: the build runs 'looplift index' before it compiles",
     [](Invocation &C, StringRef) { return set(C.IsIndexed, true); }},
    {"--target", "TARGET", WithFiles | Cc | Flags | Doctor,
     "portable, cpu, sm_NN, gfxNNN or native", setTarget},
    {"--strict-fp", "", WithFiles | Cc | Flags,
     "keep the order of floating-point operations",
     [](Invocation &C, StringRef) { return set(C.Translate.StrictFP, true); }},
    {"--require-offload", "", WithFiles | Cc,
     "make a loop that stays on the host an error",
     [](Invocation &C, StringRef) {
       return set(C.Translate.RequireOffload, true);
     }},
    {"--line-directives", "", WithFiles,
     "emit #line directives that name the original file",
     [](Invocation &C, StringRef) {
       return set(C.Translate.LineDirectives, true);
     }},
    {"--json", "", Explain, "print one JSON object",
     [](Invocation &C, StringRef) { return set(C.JSON, true); }},
    {"--args", "WORDS", Run | Check,
     "the program's arguments, quoted as in a shell", addProgramArguments},
    {"--compiler", "PATH", WithFiles | Flags | Doctor,
     "the Clang or GCC that builds the output (default: Clang 19)",
     [](Invocation &C, StringRef V) { return set(C.CompilerName, V.str()); }},
    {"--no-copies", "", Run | Check | Cc | Flags | Doctor,
     "run kernels on the CPU in the host's own memory",
     [](Invocation &C, StringRef) { return set(C.NoCopies, true); }},
    {"--rtol", "X", Check,
     "relative tolerance (default: 1e-6, or one in the last digit)",
     setRelativeTolerance},
    {"--atol", "X", Check, "absolute tolerance (default: 0)",
     [](Invocation &C, StringRef V) {
       return setTolerance(C.Rules.Absolute, V);
     }},
    {"--ignore", "REGEX", Check, "skip the lines that match, such as timings",
     addIgnoredLines},
    {"--runtime", "", Flags,
     "add the flags of looplift's own library: the output needs none",
     [](Invocation &, StringRef) -> Error { return Error::success(); }},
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
