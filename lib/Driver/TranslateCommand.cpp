#include "looplift/Driver/Commands.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/Preparation.h"
#include "looplift/Driver/Report.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace looplift {

Expected<int> translateCommand(const Invocation &Call) {
  bool ToStandardOutput = Call.Output == "-";
  if (!ToStandardOutput && sys::fs::is_regular_file(Call.Output) &&
      sys::fs::equivalent(Call.Output, Call.Input.Files.front()))
    return failure("the output '" + Call.Output + "' is the input file");
  Invocation OneFile = Call;
  OneFile.Translate.OnlyMainFile = true;
  auto Results = translateInputs(OneFile);
  if (!Results)
    return Results.takeError();
  if (ToStandardOutput)
    outs() << Results->front().Text;
  else if (Error Failure = writeFile(Call.Output, Results->front().Text))
    return Failure;
  return ExitDone;
}

} // namespace looplift
