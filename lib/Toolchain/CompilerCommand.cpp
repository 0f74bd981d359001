#include "looplift/Toolchain/CompilerCommand.h"
#include "looplift/Support/Files.h"
#include "looplift/Toolchain/Flag.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

using Goal = CompilerCommand::Goal;
using Role = CompilerArgument::Kind;

bool isCacheOrDistributor(StringRef Program) {
  return is_contained({"ccache", "sccache", "buildcache", "distcc", "icecc"},
                      sys::path::filename(Program));
}

/// The first word that has a compiler's name, or else the first that is no
/// cache.
size_t compilerPosition(ArrayRef<std::string> Written) {
  Regex Name(R"((^|[-/])(clang|clang\+\+|gcc|g\+\+|cc|c\+\+)(-[0-9.]+)?$)");
  bool SawFlag = false;
  for (size_t I = 0; I < Written.size(); ++I) {
    StringRef Word = Written[I];
    SawFlag |= Word.starts_with("-") || Word.starts_with("@");
    // A launcher may have flags, as in "cmake -E env /usr/bin/c++", but then
    // the word may also be the value of a compiler's flag.
    if (Name.match(Word) && (!SawFlag || (sys::path::is_absolute(Word) &&
                                          sys::fs::can_execute(Word) &&
                                          !Written[I - 1].starts_with('-'))))
      return I;
  }
  return Written.size() > 1 && isCacheOrDistributor(Written[0]) &&
                 !Written[1].starts_with('-')
             ? 1
             : 0;
}

StringRef languageByExtension(StringRef Path, bool IsCxxDriver) {
  StringRef Extension = sys::path::extension(Path);
  if (Extension == ".c")
    return IsCxxDriver ? "c++" : "c";
  if (Extension == ".h")
    return IsCxxDriver ? "c++-header" : "c-header";
  if (is_contained({".cpp", ".cc", ".cxx", ".cp", ".c++", ".C", ".CPP"},
                   Extension))
    return "c++";
  if (is_contained({".hpp", ".hh", ".hxx", ".H"}, Extension))
    return "c++-header";
  return "";
}

CompilerArgument input(const std::string &Path, const std::string &Named,
                       bool IsCxxDriver) {
  StringRef Language =
      Named.empty() ? languageByExtension(Path, IsCxxDriver) : Named;
  if (Language == "c" || Language == "c++")
    return {Role::Source, {Path}, Path, Named, Language.str()};
  if (Language == "c-header" || Language == "c++-header")
    return {Role::Header, {Path}, Path, Named, Language.str()};
  return {Role::OtherInput, {Path}, Path, Named};
}

/// Whether the compiler makes no code from a command that has \p F.
bool makesNoCode(const Flag &F) {
  StringRef First = F.Spelling.front();
  return F.LacksValue || First.starts_with("@") || First.starts_with("-cc1") ||
         First.starts_with("-print-") || First.starts_with("--print-") ||
         First.starts_with("--help") ||
         F.is(options::OPT_E, options::OPT_M, options::OPT_MM,
              options::OPT__HASH_HASH_HASH, options::OPT__version,
              options::OPT_dumpmachine, options::OPT_dumpversion);
}

Goal goalOf(const CompilerCommand &Command, ArrayRef<Flag> Flags) {
  auto Has = [&](auto... Ids) {
    return any_of(Flags, [&](const Flag &F) { return F.is(Ids...); });
  };
  if (any_of(Flags, makesNoCode))
    return Goal::Other;
  if (Has(options::OPT_c, options::OPT_S, options::OPT_fsyntax_only))
    return Goal::Compile;
  bool HasHeader = false;
  for (const CompilerArgument &Each : Command.Arguments) {
    if (Each.Role == Role::Source || Each.Role == Role::OtherInput)
      // What -r makes is linked again, and gets its libraries then.
      return Has(options::OPT_r) ? Goal::Compile : Goal::Link;
    HasHeader |= Each.Role == Role::Header;
  }
  if (HasHeader)
    return Goal::Compile;
  return Has(options::OPT_l) ? Goal::Link : Goal::Other;
}

} // namespace

Words CompilerCommand::flags() const {
  Words Result;
  for (const CompilerArgument &Each : Arguments)
    if (Each.Role == Role::Flag)
      append(Result, Each.Spelling);
  return Result;
}

const CompilerArgument *CompilerCommand::output() const {
  for (const CompilerArgument &Each : reverse(Arguments))
    if (Each.Role == Role::Output)
      return &Each;
  return nullptr;
}

CompilerCommand parseCompilerCommand(const Words &Written) {
  CompilerCommand Result;
  size_t Position = compilerPosition(Written);
  std::remove_copy_if(Written.begin(), Written.begin() + Position,
                      std::back_inserter(Result.Wrappers),
                      isCacheOrDistributor);
  Result.Program = Written[Position];
  Result.FirstArgument = Position + 1;

  Words Given = ArrayRef(Written).drop_front(Result.FirstArgument).vec();
  // The compiler has its own words for a response file that it cannot read.
  std::optional<Words> Expanded =
      expectedToOptional(expandResponseFiles(Given, ""));
  if (!Expanded)
    return Result;
  Result.UsesResponseFile = *Expanded != Given;

  StringRef Name = sys::path::filename(Result.Program);
  bool IsCxxDriver = Name.contains("++") || Name.ends_with("cxx") ||
                     is_contained(*Expanded, "--driver-mode=g++");
  std::vector<Flag> Flags = parseFlags(*Expanded);
  std::string Named;
  for (const Flag &F : Flags) {
    if (F.is(options::OPT_x)) {
      Named = F.Value == "none" ? "" : F.Value;
    } else if (F.is(options::OPT_INPUT, options::OPT__DASH_DASH)) {
      for (const std::string &Path :
           drop_begin(F.Spelling, F.is(options::OPT__DASH_DASH)))
        Result.Arguments.push_back(input(Path, Named, IsCxxDriver));
    } else if (F.is(options::OPT_o)) {
      Result.Arguments.push_back({Role::Output, F.Spelling, F.Value});
    } else {
      Result.Arguments.push_back({Role::Flag, F.Spelling});
    }
  }
  Result.Does = goalOf(Result, Flags);
  return Result;
}

Words spell(ArrayRef<CompilerArgument> Arguments) {
  Words Result;
  std::string InForce;
  for (const CompilerArgument &Each : Arguments) {
    if (Each.isInput() && Each.NamedLanguage != InForce) {
      InForce = Each.NamedLanguage;
      append(Result, {"-x", InForce.empty() ? "none" : InForce});
    }
    append(Result, Each.Spelling);
  }
  return Result;
}

Expected<Words> throughResponseFile(const Words &Arguments,
                                    const std::string &Path) {
  std::string Text;
  for (const std::string &Word : Arguments) {
    Text += '"';
    for (char C : Word)
      Text += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
    Text += "\"\n";
  }
  if (Error Failure = writeFile(Path, Text))
    return Failure;
  return Words{"@" + Path};
}

} // namespace looplift
