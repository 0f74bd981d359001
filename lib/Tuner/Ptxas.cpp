#include "Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {

std::map<unsigned, RegisterUse> readPtxasReport(StringRef Log) {
  const Regex Function("(entry function '|Function properties for )([^' ]+)");
  const Regex Kernel("^__omp_offloading_.*_l([0-9]+)(_[0-9]+)?$");
  const Regex Spills("([0-9]+) bytes spill stores");
  const Regex Registers("Used ([0-9]+) registers");
  std::map<unsigned, RegisterUse> Found;
  RegisterUse *Current = nullptr;
  for (const StringRef Line : split(Log, '\n')) {
    SmallVector<StringRef> Groups;
    auto Number = [&] { return std::stol(Groups[1].take_front(9).str()); };
    if (Function.match(Line, &Groups)) {
      const StringRef Name = Groups[2];
      Current = Kernel.match(Name, &Groups)
                    ? &Found[std::stoul(Groups[1].take_front(10).str())]
                    : nullptr;
    } else if (Current && Spills.match(Line, &Groups)) {
      // The instantiations of a template share a line, so the worst counts.
      Current->SpilledBytes = std::max(Current->SpilledBytes, Number());
    } else if (Current && Registers.match(Line, &Groups)) {
      Current->Registers = std::max(Current->Registers, Number());
    }
  }
  return Found;
}

} // namespace looplift
