#include "looplift/Commands/Commands.h"
#include "looplift/Project/BuildIndex.h"
#include "looplift/Project/CompileDatabase.h"
#include "looplift/Support/Messages.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {

Expected<int> indexCommand(const Invocation &Call) {
  Expected<ProjectCalls> Calls = writeIndex(
      databaseAt(Call.Input.BuildPath.value_or(".")), Call.Translate.Adopts);
  if (!Calls)
    return Calls.takeError();
  size_t Functions = 0;
  for (const CrossTUInfo &Others : Calls->Of)
    Functions += Others.Called.size();
  outs() << formatv("looplift: read {0} of {1} sources; functions that regions "
                    "call in other files: {2}\n",
                    Calls->Read, Calls->Of.size(), Functions);
  return ExitDone;
}

} // namespace looplift
