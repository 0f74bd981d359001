#include "looplift/Driver/Build.h"
#include "looplift/Driver/CompilerFlags.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/Process.h"
#include "looplift/Driver/Report.h"

using namespace llvm;

namespace looplift {
namespace {

class Builder {
public:
  Builder(const Compiler &With, const BuildRequest &Request,
          const std::string &Parent)
      : With(With), Request(Request), Folder(Parent + "/" + Request.Label) {}

  Expected<std::string> build(const Inputs &Program) const {
    if (Error Failure = createFolders(Folder))
      return Failure;
    for (size_t I = 0; I < Program.Sources.size(); ++I)
      if (Error Failure = compile(Program.Sources[I], I))
        return Failure;
    return link(Program);
  }

private:
  std::string object(size_t Index) const {
    return Folder + "/" + std::to_string(Index) + ".o";
  }

  Error compile(const SourceJob &Job, size_t Index) const {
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
    return runCompiler(Arguments, Job.Directory, Means.Environment,
                       "compile '" + Job.Path + "' for");
  }

  Expected<std::string> link(const Inputs &Program) const {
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
    if (Error Failure = runCompiler(Arguments, "", {}, "link"))
      return Failure;
    return Executable;
  }

  Error runCompiler(const Words &Arguments, const std::string &Directory,
                    const Words &Environment, const Twine &Step) const {
    // A later -O of the user's wins. Without -w, their -Werror would reject our
    // pragmas as unknown.
    Process Command = {.Program = With.Path,
                       .Arguments = {"-O2", "-w"},
                       .Directory = Directory,
                       .Environment = {"TMPDIR=" + Folder},
                       .Input = "/dev/null",
                       .Output = Folder + "/log",
                       .Errors = Folder + "/log"};
    append(Command.Environment, Environment);
    append(Command.Arguments, Arguments);
    append(Command.Arguments, Request.Flags);
    Expected<Outcome> Result = runProcess(Command);
    if (!Result)
      return Result.takeError();
    if (Result->Status == 0)
      return Error::success();
    Expected<std::string> Log = readFile(Command.Output);
    if (!Log)
      return Log.takeError();
    errs() << *Log;
    return failure("cannot " + Step + " the " + Request.Label +
                   " program: the compiler " + Result->describe());
  }

  const Compiler &With;
  const BuildRequest &Request;
  std::string Folder;
};

} // namespace

Expected<std::string> buildProgram(const Compiler &With, const Inputs &Program,
                                   const BuildRequest &Request,
                                   const std::string &Folder) {
  return Builder(With, Request, Folder).build(Program);
}

} // namespace looplift
