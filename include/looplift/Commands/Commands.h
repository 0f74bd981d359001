// What looplift's commands do, once their arguments are parsed.
#ifndef LOOPLIFT_COMMANDS_COMMANDS_H
#define LOOPLIFT_COMMANDS_COMMANDS_H

#include "looplift/Pipeline/Pipeline.h"
#include "looplift/Project/Inputs.h"
#include "looplift/Runtime/Search.h"
#include "looplift/Support/OutputComparison.h"
#include <cstdint>

namespace looplift {

/// The options that only 'tune' has.
struct TuneRequest {
  /// The program's arguments for each problem size.
  std::vector<Words> Problems;
  /// Shell commands, for a project.
  std::string Build, Run;
  tuning::SearchOptions Search;
  tuning::Method How;
  /// Zero for the default.
  double Seconds = 0, Timeout = 0;
  unsigned Evaluations = 0, Jobs = 0;
  bool OnlyCompiles = false;
  std::string Page, T4;
};

/// The options of every command. Each reads the ones that it accepts.
struct Invocation {
  /// How --target was given. Only Named uses Translate.For.
  enum class TargetChoice : std::uint8_t { Default, Native, Named };
  TargetChoice Choice = TargetChoice::Default;
  TranslateOptions Translate;
  InputOptions Input;
  /// A file, or "-" for standard output.
  std::string Output = "-";
  bool JSON = false;
  /// Empty for Clang 19.
  std::string CompilerName;
  /// Empty to search for a toolkit.
  std::string CudaPath;
  /// Whether doctor may install one.
  bool Installs = true;
  bool NoCopies = false;
  Words ProgramArguments;
  ComparisonRules Rules;
  /// For cc: the compiler and its arguments.
  Words Launched;
  /// The build brings the index up to date before it compiles.
  bool IsIndexed = false;
  /// The tuning database.
  std::string TuningPath;
  TuneRequest Tune;
  bool WantsRuntime = false;
  bool Profiles = false;
  bool ComparesKernels = true;
  /// How many processes `mpirun` starts; 0 for no `mpirun`.
  unsigned Ranks = 0;
  /// How many sources to work on at once; zero for one a core.
  unsigned Jobs = 0;
  /// Where explain writes its HTML page and its SARIF log, if anywhere.
  std::string PagePath, SarifPath;
  bool PrintsPatch = false, EditsInPlace = false;
  /// Only inferred pragmas are written, and no translation.
  bool Annotates = false;
};

/// Each returns looplift's exit status, or an error that is yet to be reported.
/// translateCommand expects one file, unless it prints a patch or edits in
/// place.
llvm::Expected<int> translateCommand(const Invocation &Call);
llvm::Expected<int> explainCommand(const Invocation &Call);
llvm::Expected<int> runCommand(const Invocation &Call);
llvm::Expected<int> checkCommand(const Invocation &Given);
llvm::Expected<int> tuneCommand(const Invocation &Call);
llvm::Expected<int> ccCommand(const Invocation &Given);
llvm::Expected<int> indexCommand(const Invocation &Call);
llvm::Expected<int> flagsCommand(const Invocation &Call);
llvm::Expected<int> doctorCommand(const Invocation &Call);

} // namespace looplift

#endif
