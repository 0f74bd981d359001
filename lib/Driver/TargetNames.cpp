#include "looplift/Driver/TargetNames.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

/// Orders one maker's architectures by age. The letter in sm_90a is a variant
/// of sm_90, whereas the one in gfx90a is a hexadecimal digit.
unsigned rank(StringRef Name) {
  unsigned Number = 0;
  if (Name.consume_front("sm_"))
    Name.consumeInteger(10, Number);
  else if (Name.consume_front("gfx"))
    Name.consumeInteger(16, Number);
  return Number;
}

} // namespace

std::optional<Target> parseTarget(StringRef Name) {
  if (Name == "portable")
    return Target();
  if (Name == "cpu")
    return cpuTarget();
  if (Regex("^sm_[1-9][0-9]{1,2}[af]?$").match(Name))
    return Target{Target::Kind::Nvidia, Name.str()};
  if (Regex("^gfx[1-9][0-9]{1,2}[0-9a-f]$").match(Name))
    return Target{Target::Kind::Amd, Name.str()};
  return std::nullopt;
}

Target cpuTarget() { return {Target::Kind::Cpu, "cpu"}; }

StringRef nearestArchitecture(const Target &Gpu,
                              ArrayRef<StringRef> Supported) {
  StringRef Nearest = Supported.front();
  for (StringRef Candidate : Supported)
    if (rank(Candidate) <= rank(Gpu.Name))
      Nearest = Candidate;
  return Nearest;
}

} // namespace looplift
