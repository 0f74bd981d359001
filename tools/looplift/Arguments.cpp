#include "Arguments.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

struct Conflict {
  StringRef One, Other, Why;
};
constexpr StringRef OnlyPragmas = "it writes pragmas, and no translation";
constexpr Conflict Conflicts[] = {
    {"-i", "-o", "it writes to the input files"},
    {"-i", "--diff", "a patch is printed in place of editing"},
    {"--mpi", "--variants",
     "tune without it, and then give both it and '--tuning'"},
    {"--annotate", "--mpi", OnlyPragmas},
    {"--annotate", "--instrument", OnlyPragmas},
    {"--annotate", "--variants", OnlyPragmas},
    {"--annotate", "--line-directives", OnlyPragmas}};

Error unknownOption(const Command &What, StringRef Word, StringRef Name) {
  SmallVector<StringRef> Known = {"--help", "--version"};
  for (const Option &Candidate : options())
    if (Candidate.Name.starts_with("--"))
      Known.push_back(Candidate.Name);
  std::string Hint = suggestion(Name, Known);
  if (Hint.empty() && Regex("^-([DILOUWcfgilmx]|std=|pthread)").match(Word))
    Hint = What.Takes == Operands::CommandLine
               ? "; compiler flags go after the compiler"
               : "; compiler flags go after '--'";
  return failure("unknown option '" + Name + "'" + Hint);
}

std::string describe(const Command &What) {
  return What.Name.empty() ? "translation" : ("'" + What.Name + "'").str();
}

class Parser {
public:
  explicit Parser(ArrayRef<std::string> Arguments) : Unread(Arguments) {}

  Expected<Request> parse() {
    while (!Unread.empty()) {
      if (Result.What->Takes == Operands::CommandLine &&
          (Unread.front() == "--" || !Unread.front().starts_with('-'))) {
        Result.Call.Launched = Unread.drop_front(Unread.front() == "--").vec();
        break;
      }
      StringRef Word = take();
      if (Word == "--") {
        Result.Call.Input.CompilerFlags = Unread.vec();
        break;
      }
      if (Error Failure = Word.starts_with("-") ? option(Word) : operand(Word))
        return Failure;
    }
    if (!Result.Help && !Result.Version)
      if (Error Failure = validate())
        return Failure;
    return std::move(Result);
  }

private:
  StringRef take() {
    StringRef Word = Unread.front();
    Unread = Unread.drop_front();
    return Word;
  }

  Error option(StringRef Word) {
    if (Word == "--help" || Word == "-h" || Word == "--version") {
      (Word == "--version" ? Result.Version : Result.Help) = true;
      return Error::success();
    }
    auto [Name, Value] = Word.split('=');
    bool HasValue = Name != Word;
    const Option *Found =
        find_if(options(), [&Name = Name](const Option &Candidate) {
          return Candidate.Name == Name;
        });
    if (Found == options().end())
      return unknownOption(*Result.What, Word, Name);
    bool TakesValue = !Found->ValueName.empty();
    if (HasValue && !TakesValue)
      return failure("'" + Name + "' takes no value");
    if (TakesValue && !HasValue && !Unread.empty() && Unread.front() != "--") {
      Value = take();
      HasValue = true;
    }
    if (TakesValue && Value.empty() && !(HasValue && Name == "--args"))
      return failure("'" + Name + "' needs a value");
    Given.push_back(Found);
    if (Error Failure = Found->Apply(Result.Call, Value))
      return failure("invalid value '" + Value + "' for '" + Name +
                     "': " + toString(std::move(Failure)));
    return Error::success();
  }

  Error operand(StringRef Word) {
    SmallVector<StringRef> Names;
    if (Result.What->Name.empty()) {
      for (const Command &Candidate : commands().drop_front()) {
        if (Candidate.Name == Word) {
          Result.What = &Candidate;
          return Error::success();
        }
        Names.push_back(Candidate.Name);
      }
    }
    Words &Files = Result.Call.Input.Files;
    bool MeantAsCommand = !Names.empty() && Files.empty() &&
                          Word.find_first_of("./") == StringRef::npos &&
                          !sys::fs::exists(Word);
    if (!MeantAsCommand) {
      Files.push_back(Word.str());
      return Error::success();
    }
    if (Word == "help") {
      Result.Help = true;
      return Error::success();
    }
    return failure("unknown command '" + Word + "'" + suggestion(Word, Names));
  }

  Error validateTuning() const {
    const Invocation &Call = Result.Call;
    const TuneRequest &Tune = Call.Tune;
    const bool HasFiles = !Call.Input.Files.empty();
    if (Call.TuningPath.empty())
      return failure("'tune' needs '--tuning=DB', the file for its results");
    if (!Tune.Build.empty() && Tune.Run.empty())
      return failure("'--build' needs '--run'");
    if (Tune.Run.empty())
      return HasFiles || !Tune.Page.empty() || !Tune.T4.empty()
                 ? Error::success()
                 : failure("'tune' needs source files, or '--run'");
    if (HasFiles || Call.Input.CompilerFlags)
      return failure("'--run' takes the place of files and compiler flags");
    for (const Option *Used : Given)
      if (is_contained({"--target", "--compiler", "--no-copies", "--strict-fp",
                        "--require-offload", "--keep-loops", "--compile-only",
                        "-p"},
                       Used->Name))
        return failure("'" + Used->Name +
                       "' does not go with '--run': the build decides that");
    return Error::success();
  }

  bool isGiven(StringRef Name) const {
    return any_of(Given,
                  [&](const Option *Used) { return Used->Name == Name; });
  }

  Error validateOutputs() const {
    for (const auto &[One, Other, Why] : Conflicts)
      if (isGiven(One) && isGiven(Other))
        return failure("'" + One + "' does not go with '" + Other +
                       "': " + Why);
    const Invocation &Call = Result.Call;
    if (!Call.PagePath.empty() && Call.PagePath == Call.SarifPath)
      return failure("'--html' and '--sarif' name the same file");
    return Error::success();
  }

  Error validate() const {
    const Command &What = *Result.What;
    const Invocation &Call = Result.Call;
    for (const Option *Used : Given)
      if (none_of(options(), [&](const Option &Row) {
            return Row.Name == Used->Name && (Row.Commands & What.Bit);
          }))
        return failure("'" + Used->Name + "' does not apply to " +
                       describe(What));
    if (Error Failure = validateOutputs())
      return Failure;
    if (Call.NoCopies && Call.Translate.For.isGpu())
      return failure("'--no-copies' is for the CPU, not for " +
                     Call.Translate.For.Name);
    const Words &Files = Call.Input.Files;
    if (What.Takes == Operands::CommandLine) {
      if (!Files.empty() || Call.Launched.empty())
        return failure(describe(What) +
                       " needs a compiler and its arguments after it");
    } else if (What.Takes == Operands::Flags) {
      if (!Files.empty())
        return failure(describe(What) + " takes no files");
      if (Call.Choice == Invocation::TargetChoice::Default &&
          (Call.NoCopies || Call.Input.CompilerFlags))
        return failure(describe(What) + " needs '--target' with '" +
                       (Call.NoCopies ? "--no-copies" : "--") + "'");
    } else if (What.Takes == Operands::None) {
      if (!Files.empty() || Call.Input.CompilerFlags)
        return failure(describe(What) + " takes no files or compiler flags");
    } else if (What.Takes == Operands::OptionalFiles) {
      return validateTuning();
    } else if (What.Takes == Operands::FilesOrBuild || Call.PrintsPatch ||
               Call.EditsInPlace) {
      if (Files.empty() && !Call.Input.BuildPath)
        return failure("no input file; name some, or a whole build with '-p'");
    } else if (Files.empty()) {
      return failure(What.Takes == Operands::OneFile && Call.Input.BuildPath
                         ? "no input file; a whole build needs '--diff' or '-i'"
                         : "no input file");
    } else if (What.Takes == Operands::OneFile && Files.size() > 1) {
      return failure("translation takes one file, but was given '" + Files[0] +
                     "' and '" + Files[1] + "'; several need '--diff' or '-i'");
    }
    return Error::success();
  }

  ArrayRef<std::string> Unread;
  Request Result;
  std::vector<const Option *> Given;
};

} // namespace

Expected<Request> parseArguments(ArrayRef<std::string> Arguments) {
  return Parser(Arguments).parse();
}

} // namespace looplift
