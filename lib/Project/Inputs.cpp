#include "looplift/Project/Inputs.h"
#include "looplift/Project/CompileDatabase.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/CompilerFlags.h"
#include "looplift/Toolchain/RuntimeFlags.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

bool isObjectOrLibrary(StringRef Path) {
  return Regex(R"(\.(o|a|so(\.[0-9]+)*)$)").match(Path);
}

Expected<SourceJob> jobFor(const std::string &Source,
                           const InputOptions &Options, const Words &Flags,
                           std::string &Database) {
  if (Options.BuildPath) {
    Database = databaseAt(*Options.BuildPath);
    Expected<SourceJob> Job = jobFromDatabase(Source, Database);
    if (Job)
      append(Job->Flags, anchorIncludePaths(Flags));
    return Job;
  }
  if (Options.CompilerFlags)
    return SourceJob{Source, Flags, ""};
  return jobFromNearestDatabase(Source, Database);
}

/// One list of flags serves every file, so a program in both languages may name
/// a standard for each.
void separateStandards(std::vector<SourceJob> &Jobs) {
  if (all_equal(to_vector(map_range(Jobs, languageOf))))
    return;
  for (SourceJob &Job : Jobs)
    Job.Flags = withoutOtherStandard(Job.Flags, languageOf(Job));
}

Expected<Inputs> wholeBuild(const InputOptions &Options, const Words &Flags) {
  Inputs Result;
  Result.Database = databaseAt(*Options.BuildPath);
  if (Error Failure =
          everyJob(Result.Database, Result.Unusable).moveInto(Result.Sources))
    return Failure;
  if (Result.Sources.empty())
    return failure(Result.Unusable.empty()
                       ? "'" + Result.Database + "' lists no C or C++ source"
                       : Result.Unusable.front().Why);
  for (SourceJob &Job : Result.Sources) {
    append(Job.Flags, anchorIncludePaths(Flags));
    if (Options.FindsRuntimeHeader)
      Job.Flags.push_back(runtimeHeaderFlag());
  }
  separateStandards(Result.Sources);
  return Result;
}

} // namespace

Expected<Inputs> resolveInputs(const InputOptions &Options) {
  Expected<SortedFlags> Flags =
      sortFlags(Options.CompilerFlags.value_or(Words()));
  if (!Flags)
    return Flags.takeError();
  if (Options.Files.empty() && Options.BuildPath)
    return wholeBuild(Options, Flags->Compile);
  Inputs Result;
  for (const std::string &File : Options.Files) {
    if (Error Failure = checkReadable(File))
      return Failure;
    if (isObjectOrLibrary(File)) {
      Result.Link.push_back(File);
      continue;
    }
    Expected<SourceJob> Job =
        jobFor(File, Options, Flags->Compile, Result.Database);
    if (!Job)
      return Job.takeError();
    if (Options.FindsRuntimeHeader)
      Job->Flags.push_back(runtimeHeaderFlag());
    Result.Sources.push_back(std::move(*Job));
  }
  if (Result.Sources.empty())
    return failure("none of the files is a C or C++ source");
  append(Result.Link, Flags->Link);
  separateStandards(Result.Sources);
  return Result;
}

} // namespace looplift
