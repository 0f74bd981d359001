#include "looplift/Project/CompileDatabase.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/CompilerFlags.h"
#include "looplift/Toolchain/PrecompiledHeaders.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace clang::tooling;

namespace looplift {
namespace {

std::string databaseIn(StringRef Folder, StringRef Subfolder = "") {
  SmallString<256> Path = Folder;
  if (!Subfolder.empty())
    sys::path::append(Path, Subfolder);
  sys::path::append(Path, "compile_commands.json");
  return Path.str().str();
}

Expected<std::unique_ptr<JSONCompilationDatabase>>
load(const std::string &Database) {
  Expected<std::string> Text = readFile(Database);
  if (!Text)
    return Text.takeError();
  auto Damaged = [&](const Twine &Why) {
    return failure("'" + Database + "' is damaged: " + Why);
  };
  // Clang reads it as YAML, which accepts a file that was cut short, and prints
  // syntax errors itself.
  Expected<json::Value> Syntax =
      json::parse(json::isUTF8(*Text) ? *Text : json::fixUTF8(*Text));
  if (!Syntax)
    return Damaged(toString(Syntax.takeError()));
  std::string Why;
  auto Loaded = JSONCompilationDatabase::loadFromBuffer(
      *Text, Why, JSONCommandLineSyntax::Gnu);
  if (!Loaded)
    return Damaged(Why);
  return Loaded;
}

bool isCxxDriver(StringRef Program) {
  StringRef Name = sys::path::stem(Program);
  return Name.contains("++") || Name.ends_with("cxx") || Name.ends_with("CC") ||
         Name == "icpc" || Name == "icpx";
}

Expected<SourceJob> jobFrom(const CompileCommand &Command,
                            const std::string &Source) {
  if (!sys::fs::is_directory(Command.Directory))
    return failure("'" + Source + "' is compiled in '" + Command.Directory +
                   "', which does not exist");
  // The launcher and the compiler sort as inputs, and so are left behind.
  Expected<SortedFlags> Flags =
      sortFlags(Command.CommandLine, Command.Directory);
  if (!Flags)
    return Flags.takeError();
  SourceJob Job = {normalPath(Source), Flags->Compile, Command.Directory};
  auto Programs = ArrayRef(Command.CommandLine).take_until([&](StringRef Word) {
    return Word.starts_with("-") || Word == Command.Filename;
  });
  for (const std::string &Program : Programs)
    append(Job.Flags, wrapperFlags(Program));
  if (any_of(Programs, isCxxDriver) && languageOf(Job) == Language::C &&
      !namesLanguage(Job.Flags))
    Job.Flags.insert(Job.Flags.begin(), "-xc++");
  return Job;
}

Expected<std::optional<SourceJob>> lookUp(const std::string &Source,
                                          const std::string &Database) {
  auto Loaded = load(Database);
  if (!Loaded)
    return Loaded.takeError();
  const std::vector<CompileCommand> Commands =
      (*Loaded)->getCompileCommands(normalPath(Source));
  if (Commands.empty())
    return std::nullopt;
  return jobFrom(Commands.front(), Source);
}

std::vector<SourceJob> jobsFrom(ArrayRef<CompileCommand> Commands,
                                std::vector<UnusableSource> &Unusable) {
  const Regex Extension(R"(\.([cC]|cc|cp|cpp|CPP|cxx|c\+\+)$)");
  std::vector<SourceJob> Jobs;
  StringSet<> Seen;
  std::vector<UnusableSource> Failed;
  for (const CompileCommand &Command : Commands) {
    const std::string Path = pathOf({Command.Filename, {}, Command.Directory});
    SourceJob Job;
    if (Error Failure = jobFrom(Command, Path).moveInto(Job)) {
      Failed.push_back({normalPath(Path), toString(std::move(Failure))});
      continue;
    }
    if (!(Extension.match(Job.Path) || namesLanguage(Job.Flags)) ||
        !Seen.insert(Job.Path).second)
      continue;
    Job.Flags = withoutPrecompiledHeaders(
        Job.Flags, Command.CommandLine.front(), Job.Directory);
    Jobs.push_back(std::move(Job));
  }
  for (UnusableSource &Each : Failed)
    if (Extension.match(Each.Path) && Seen.insert(Each.Path).second)
      Unusable.push_back(std::move(Each));
  return Jobs;
}

} // namespace

// Dropping ".." is wrong only after a link.
std::string normalPath(const std::string &Source) {
  SmallString<256> Path(absolutePath(Source));
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  SmallString<256> Real;
  if (!sys::fs::equivalent(Path, Source) && !sys::fs::real_path(Source, Real))
    Path = Real;
  return Path.str().str();
}

std::string databaseAt(const std::string &BuildPath) {
  return sys::fs::is_directory(BuildPath) ? databaseIn(BuildPath) : BuildPath;
}

Expected<std::vector<SourceJob>> allJobs(const std::string &Database) {
  auto Loaded = load(Database);
  if (!Loaded)
    return Loaded.takeError();
  std::vector<CompileCommand> Commands = (*Loaded)->getAllCompileCommands();
  auto IsUnmarked = [](const CompileCommand &Command) {
    return none_of(Command.CommandLine, [](StringRef Word) {
      return Word.starts_with("-DLOOPLIFT_INTERNAL_STAMP=");
    });
  };
  if (!all_of(Commands, IsUnmarked))
    llvm::erase_if(Commands, IsUnmarked);
  std::vector<UnusableSource> Ignored;
  return jobsFrom(Commands, Ignored);
}

Expected<std::vector<SourceJob>>
everyJob(const std::string &Database, std::vector<UnusableSource> &Unusable) {
  auto Loaded = load(Database);
  if (!Loaded)
    return Loaded.takeError();
  return jobsFrom((*Loaded)->getAllCompileCommands(), Unusable);
}

Expected<SourceJob> jobFromDatabase(const std::string &Source,
                                    const std::string &Database) {
  std::optional<SourceJob> Job;
  if (Error Failure = lookUp(Source, Database).moveInto(Job))
    return Failure;
  if (!Job)
    return failure("'" + Source + "' is not listed in '" + Database + "'");
  return *Job;
}

SourceJob jobFromNearestDatabase(const std::string &Source,
                                 std::string &Found) {
  std::string Path = normalPath(Source);
  for (StringRef Folder = sys::path::parent_path(Path); !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    for (const std::string &Database :
         {databaseIn(Folder), databaseIn(Folder, "build")}) {
      if (!sys::fs::exists(Database))
        continue;
      std::optional<SourceJob> Job;
      if (Error Failure = lookUp(Source, Database).moveInto(Job))
        reportWarning("ignoring a compilation database: " +
                      toString(std::move(Failure)));
      if (Job) {
        Found = Database;
        return *Job;
      }
    }
  }
  return {Source, {}, ""};
}

} // namespace looplift
