#include "looplift/Driver/Commands.h"
#include "looplift/Driver/Preparation.h"
#include "looplift/Driver/Report.h"
#include "looplift/Driver/RuntimeFlags.h"

using namespace llvm;

namespace looplift {

Expected<int> flagsCommand(const Invocation &Call) {
  Words Flags;
  if (Call.Choice != Invocation::TargetChoice::Default || Call.NoCopies) {
    Expected<Compiler> With = findCompiler(Call.CompilerName);
    if (!With)
      return With.takeError();
    Flags = setupFor(Call, *With, deviceFor(Call, *With)).Flags;
  } else if (Call.Translate.StrictFP) {
    Flags = {StrictFPFlag};
  }
  if (Call.WantsRuntime || Call.Translate.Splits) {
    Expected<Words> Runtime = runtimeFlags(Call.Translate.Splits);
    if (!Runtime)
      return Runtime.takeError();
    append(Flags, *Runtime);
    Flags.push_back(runtimeHeaderFlag());
  }
  outs() << joinWords(Flags) << '\n';
  return ExitDone;
}

} // namespace looplift
