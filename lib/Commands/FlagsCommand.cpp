#include "looplift/Commands/Commands.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/RuntimeFlags.h"

using namespace llvm;

namespace looplift {

Expected<int> flagsCommand(const Invocation &Call) {
  Words Flags;
  const bool Offloads =
      Call.Choice != Invocation::TargetChoice::Default || Call.NoCopies;
  if (Offloads || Call.Translate.StrictFP) {
    Expected<Compiler> With = compilerFor(Call);
    if (!With)
      return With.takeError();
    Expected<OffloadSetup> Setup =
        Offloads ? setupFor(Call, *With, deviceFor(Call, *With))
                 : OffloadSetup{strictFPFlags(With->Family), {}, {}};
    if (!Setup)
      return Setup.takeError();
    Flags = Setup->Flags;
  }
  if (Call.WantsRuntime || Call.Translate.Splits) {
    if (Error Failure = addRuntimeFlags(Flags, Call.Translate.Splits))
      return Failure;
    Flags.push_back(runtimeHeaderFlag());
  }
  outs() << joinWords(Flags) << '\n';
  return ExitDone;
}

} // namespace looplift
