#include "Arguments.h"
#include "Help.h"
#include "looplift/Support/Messages.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace looplift;

static Expected<int> perform(const Request &Asked) {
  if (Asked.Help)
    printHelp(*Asked.What, outs());
  else if (Asked.Version)
    outs() << "looplift " LOOPLIFT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  else
    return Asked.What->Run(Asked.Call);
  return ExitDone;
}

int main(int Count, char **Arguments) {
  Expected<Request> Asked =
      parseArguments(Words(Arguments + 1, Arguments + Count));
  if (!Asked) {
    reportError(Asked.takeError());
    reportNote("see 'looplift --help'");
    return ExitWrongUsage;
  }
  int Status = ExitFailed;
  if (Error Failure = perform(*Asked).moveInto(Status))
    reportError(std::move(Failure));

  outs().flush();
  if (std::error_code Code = outs().error()) {
    outs().clear_error(); // Or LLVM aborts at exit.
    reportError(failure("cannot write to standard output: " + Code.message()));
    return ExitFailed;
  }
  return Status;
}
