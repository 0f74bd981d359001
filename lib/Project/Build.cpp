#include "looplift/Project/Build.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/CompilerFlags.h"

using namespace llvm;

namespace looplift {
namespace {

std::string objectIn(const std::string &Folder, size_t Index) {
  return Folder + "/" + std::to_string(Index) + ".o";
}

Words linkArguments(const Compiler &With, const Inputs &Program,
                    const std::string &Folder) {
  Words Arguments = {"-o", Folder + "/program"};
  bool HasCxx = false;
  for (const auto &[I, Job] : enumerate(Program.Sources)) {
    Arguments.push_back(objectIn(Folder, I));
    // Flags such as -pthread and -fsanitize matter to the link as well.
    append(Arguments, withoutLanguage(Job.Flags));
    HasCxx |= languageOf(Job) == Language::Cxx;
  }
  append(Arguments, Program.Link);
  if (HasCxx)
    Arguments.emplace_back(With.isClang() ? "--driver-mode=g++" : "-lstdc++");
  Arguments.emplace_back("-lm");
  return Arguments;
}

} // namespace

Expected<std::vector<BuildStep>> planBuild(const Compiler &With,
                                           const Inputs &Program,
                                           const BuildRequest &Request,
                                           const std::string &Folder) {
  const std::string Own = Folder + "/" + Request.Label;
  if (Error Failure = createFolders(Own))
    return Failure;
  std::vector<BuildStep> Steps;
  auto AddStep = [&](const Words &Arguments, const std::string &Directory,
                     const Substitution &Means, const std::string &Makes) {
    // A later -O of the user's wins. Without -w, their -Werror would reject our
    // pragmas as unknown.
    Process Command = {.Program = With.Path,
                       .Arguments = {"-O2", "-w"},
                       .Directory = Directory,
                       .Environment = {"TMPDIR=" + Own},
                       .Input = "/dev/null",
                       .Output = Makes + ".log",
                       .Errors = Makes + ".log"};
    append(Command.Environment, Means.Environment);
    for (const Words &More : {Arguments, Means.Flags, Request.Flags})
      append(Command.Arguments, More);
    Steps.push_back({Command, Makes});
  };
  for (const auto &[I, Job] : enumerate(Program.Sources)) {
    Words Arguments = {"-c", "-o", objectIn(Own, I),
                       languageOf(Job) == Language::Cxx ? "-xc++" : "-xc",
                       Job.Path};
    append(Arguments, withoutLanguage(Job.Flags));
    Substitution Means;
    if (!Request.Replacements.empty())
      if (Error Failure = substitute(With, Request.Replacements[I],
                                     Own + "/" + std::to_string(I))
                              .moveInto(Means))
        return Failure;
    AddStep(Arguments, Job.Directory, Means, objectIn(Own, I));
  }
  AddStep(linkArguments(With, Program, Own), "", {}, Own + "/program");
  return Steps;
}

Expected<std::string> buildProgram(const Compiler &With, const Inputs &Program,
                                   const BuildRequest &Request,
                                   const std::string &Folder) {
  Expected<std::vector<BuildStep>> Steps =
      planBuild(With, Program, Request, Folder);
  if (!Steps)
    return Steps.takeError();
  for (const auto &[Index, Step] : enumerate(*Steps)) {
    Expected<Outcome> Result = runProcess(Step.Command);
    if (!Result)
      return Result.takeError();
    if (Result->Status == 0)
      continue;
    Expected<std::string> Log = readFile(Step.Command.Output);
    if (!Log)
      return Log.takeError();
    errs() << *Log;
    return failure("cannot " +
                   (Index < Program.Sources.size()
                        ? "compile '" + Program.Sources[Index].Path + "' for"
                        : "link") +
                   " the " + Request.Label + " program: the compiler " +
                   Result->describe());
  }
  return Steps->back().Makes;
}

} // namespace looplift
