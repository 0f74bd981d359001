#include "looplift/Project/Build.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/CompilerFlags.h"

using namespace llvm;

namespace looplift {
namespace {

class Builder {
public:
  Builder(const Compiler &With, const BuildRequest &Request,
          const std::string &Parent)
      : With(With), Request(Request), Folder(Parent + "/" + Request.Label) {}

  Expected<std::vector<BuildStep>> plan(const Inputs &Program) const {
    if (Error Failure = createFolders(Folder))
      return Failure;
    std::vector<BuildStep> Steps;
    for (size_t I = 0; I < Program.Sources.size(); ++I)
      if (Error Failure =
              compile(Program.Sources[I], I).moveInto(Steps.emplace_back()))
        return Failure;
    Steps.push_back(link(Program));
    return Steps;
  }

private:
  std::string object(size_t Index) const {
    return Folder + "/" + std::to_string(Index) + ".o";
  }

  Expected<BuildStep> compile(const SourceJob &Job, size_t Index) const {
    Words Arguments = {"-c", "-o", object(Index),
                       languageOf(Job) == Language::Cxx ? "-xc++" : "-xc",
                       Job.Path};
    append(Arguments, withoutLanguage(Job.Flags));
    Substitution Means;
    if (!Request.Replacements.empty())
      if (Error Failure = substitute(With, Request.Replacements[Index],
                                     Folder + "/" + std::to_string(Index))
                              .moveInto(Means))
        return Failure;
    append(Arguments, Means.Flags);
    return step(Arguments, Job.Directory, Means.Environment, object(Index));
  }

  BuildStep link(const Inputs &Program) const {
    std::string Executable = Folder + "/program";
    Words Arguments = {"-o", Executable};
    bool HasCxx = false;
    for (size_t I = 0; I < Program.Sources.size(); ++I) {
      Arguments.push_back(object(I));
      // Flags such as -pthread and -fsanitize matter to the link as well.
      append(Arguments, withoutLanguage(Program.Sources[I].Flags));
      HasCxx |= languageOf(Program.Sources[I]) == Language::Cxx;
    }
    append(Arguments, Program.Link);
    if (HasCxx)
      Arguments.emplace_back(With.isClang() ? "--driver-mode=g++" : "-lstdc++");
    Arguments.emplace_back("-lm");
    return step(Arguments, "", {}, Executable);
  }

  BuildStep step(const Words &Arguments, const std::string &Directory,
                 const Words &Environment, const std::string &Makes) const {
    // A later -O of the user's wins. Without -w, their -Werror would reject our
    // pragmas as unknown.
    Process Command = {.Program = With.Path,
                       .Arguments = {"-O2", "-w"},
                       .Directory = Directory,
                       .Environment = {"TMPDIR=" + Folder},
                       .Input = "/dev/null",
                       .Output = Makes + ".log",
                       .Errors = Makes + ".log"};
    append(Command.Environment, Environment);
    append(Command.Arguments, Arguments);
    append(Command.Arguments, Request.Flags);
    return {Command, Makes};
  }

  const Compiler &With;
  const BuildRequest &Request;
  std::string Folder;
};

} // namespace

Expected<std::vector<BuildStep>> planBuild(const Compiler &With,
                                           const Inputs &Program,
                                           const BuildRequest &Request,
                                           const std::string &Folder) {
  return Builder(With, Request, Folder).plan(Program);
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
