#include "looplift/Commands/Commands.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/TemporaryFolder.h"
#include <csignal>

using namespace llvm;

namespace looplift {

Expected<int> runCommand(const Invocation &Call) {
  Expected<PreparedProgram> Program = prepareProgram(Call);
  if (!Program)
    return Program.takeError();
  Outcome Result;
  auto BuildAndRun = [&](const std::string &Folder) {
    Expected<Process> Offloaded = buildOffloaded(Call, *Program, Folder);
    if (Offloaded && Call.Profiles)
      Offloaded->Environment.emplace_back("LOOPLIFT_PROFILE=1");
    return Offloaded ? runProcess(*Offloaded).moveInto(Result)
                     : Offloaded.takeError();
  };
  if (Error Failure = withTemporaryFolder(BuildAndRun))
    return Failure;
  // As in a shell, a reader that stops early is nothing to report.
  if (Result.Signal != 0 && Result.Signal != SIGPIPE)
    reportError(failure("the program " + Result.describe()));
  return Result.Status;
}

} // namespace looplift
