#include "looplift/Project/Launch.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/Flag.h"
#include "looplift/Toolchain/PrecompiledHeaders.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

using Role = CompilerArgument::Kind;
using Arguments = std::vector<CompilerArgument>;

/// The replacements of all sources, unless two need different texts for a file.
std::optional<std::vector<Replacement>> merge(const Launch &What) {
  std::vector<Replacement> All;
  for (const auto &[Index, Files] : What.Translations) {
    for (const Replacement &File : Files) {
      auto Same = find_if(All, [&](const Replacement &Earlier) {
        return sys::fs::equivalent(Earlier.Path, File.Path);
      });
      if (Same == All.end())
        All.push_back(File);
      else if (Same->Text != File.Text)
        return std::nullopt;
    }
  }
  return All;
}

class Launcher {
public:
  Launcher(const Launch &What, const std::string &Folder)
      : What(What), Command(What.Command), Folder(Folder),
        Links(Command.Does == CompilerCommand::Goal::Link) {}

  Expected<int> run() {
    const bool HasPlainSources =
        any_of(enumerate(Command.Arguments),
               [&](const auto &Each) { return isPlainSource(Each.index()); });
    if (std::optional<std::vector<Replacement>> All = merge(What);
        All && !HasPlainSources)
      return step(Links ? What.LinkFlags : What.CompileFlags, Command.Arguments,
                  *All);
    if (!Links && Command.output())
      return failure("cannot compile several sources to one output");
    return runSeparately();
  }

private:
  bool isPlainSource(size_t Index) const {
    return What.HidesOpenMP && Command.Arguments[Index].Role == Role::Source &&
           !What.Translations.contains(Index);
  }

  /// Compiles each source with regions by itself, and then does the rest.
  Expected<int> runSeparately() {
    Arguments Rest;
    for (const auto &[Index, Each] : enumerate(Command.Arguments)) {
      auto Found = What.Translations.find(Index);
      const bool IsTranslated = Found != What.Translations.end();
      if (!IsTranslated && !(Links && isPlainSource(Index))) {
        Rest.push_back(Each);
        continue;
      }
      Arguments Alone = withOnly(Each);
      if (Links) {
        std::string Object = Folder + "/" + std::to_string(Index) + ".o";
        Alone.push_back({Role::Flag, objectFlags(Each, Object)});
        Rest.push_back({Role::OtherInput, {Object}, Object});
      }
      Expected<int> Status =
          IsTranslated ? step(quietly(What.CompileFlags), Alone, Found->second)
                       : step(quietly({}), Alone, {});
      if (!Status || *Status != 0)
        return Status;
    }
    if (none_of(Rest, std::mem_fn(&CompilerArgument::isInput)))
      return ExitDone;
    return step(quietly(Links ? What.LinkFlags : Words()), Rest, {});
  }

  Arguments withOnly(const CompilerArgument &Source) const {
    Arguments Result;
    for (const CompilerArgument &Each : Command.Arguments)
      if (Each.Role == Role::Flag || &Each == &Source)
        Result.push_back(Each);
    return Result;
  }

  /// Keeps the dependency file where the whole command would have put it.
  Words objectFlags(const CompilerArgument &Source,
                    const std::string &Object) const {
    std::vector<Flag> Flags = parseFlags(Command.flags());
    auto Has = [&](auto... Ids) {
      return any_of(Flags, [&](const Flag &F) { return F.is(Ids...); });
    };
    Words Result = {"-c", "-o", Object};
    if (!Has(options::OPT_MD, options::OPT_MMD))
      return Result;
    SmallString<128> Name(Command.output()
                              ? Command.output()->Path
                              : sys::path::stem(Source.Path).str() + ".o");
    if (!Has(options::OPT_MT, options::OPT_MQ))
      append(Result, {"-MQ", Name.str().str()});
    sys::path::replace_extension(Name, "d");
    if (!Has(options::OPT_MF))
      append(Result, {"-MF", Name.str().str()});
    return Result;
  }

  /// A part of a command has flags that only another part uses.
  Words quietly(Words Flags) const {
    if (What.With.isClang())
      Flags.emplace_back("-Qunused-arguments");
    return Flags;
  }

  Expected<int> step(Words Line, const Arguments &Given,
                     ArrayRef<Replacement> Files) {
    std::string Prefix = Folder + "/step" + std::to_string(Steps++);
    Substitution Means;
    if (!Files.empty())
      if (Error Failure = substitute(What.With, Files, Prefix).moveInto(Means))
        return Failure;
    append(Line, Means.Flags);
    append(Line, withoutPrecompiledHeaders(spell(Given), What.With.Path));
    if (Command.UsesResponseFile)
      if (Error Failure =
              throughResponseFile(Line, Prefix + ".rsp").moveInto(Line))
        return Failure;
    Words Whole = Command.Wrappers;
    Whole.push_back(Command.Program);
    append(Whole, Line);
    Expected<Outcome> Result =
        runProcess({.Program = Whole.front(),
                    .Arguments = ArrayRef(Whole).drop_front().vec(),
                    .Environment = Means.Environment,
                    .Input = What.Input});
    if (!Result)
      return Result.takeError();
    if (Result->Signal != 0)
      reportError(failure("the compiler " + Result->describe()));
    return Result->Status;
  }

  const Launch &What;
  const CompilerCommand &Command;
  const std::string &Folder;
  const bool Links;
  unsigned Steps = 0;
};

} // namespace

Expected<int> launch(const Launch &What, const std::string &Folder) {
  return Launcher(What, Folder).run();
}

} // namespace looplift
