#include "looplift/Toolchain/TargetNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {

std::optional<Target> parseTarget(StringRef Name) {
  if (Name == "portable")
    return Target();
  if (Name == "cpu")
    return cpuTarget();
  if (Regex("^sm_[1-9][0-9]{1,2}[af]?$").match(Name))
    return Target{Target::Kind::Nvidia, Name.str()};
  if (Regex("^gfx[1-9][0-9]{1,2}[0-9a-f]$").match(Name))
    return Target{Target::Kind::Amd, Name.str()};
  if (Name == "spir64")
    return Target{Target::Kind::Intel, Name.str()};
  return std::nullopt;
}

Target cpuTarget() { return {Target::Kind::Cpu, "cpu"}; }

unsigned computeCapability(StringRef Name) {
  unsigned Number = 0;
  if (Name.consume_front("sm_"))
    Name.consumeInteger(10, Number);
  return Number;
}

bool loadsOn(StringRef Image, const Target &Gpu) {
  if (Gpu.Device != Target::Kind::Nvidia)
    return Image == Gpu.Name;
  const unsigned Built = computeCapability(Image);
  const unsigned Present = computeCapability(Gpu.Name);
  return Built / 10 == Present / 10 && Built <= Present;
}

std::optional<std::string>
architectureFor(const Target &Gpu, ArrayRef<std::string> Known, bool IsPtx) {
  std::optional<std::string> Best;
  for (const std::string &Name : Known) {
    const unsigned Capability = computeCapability(Name);
    // No kernel of ours needs what sm_90a adds, and it has no device runtime.
    if (Capability > 0 && !isDigit(Name.back()))
      continue;
    if ((IsPtx ? Capability > 0 && Capability <= computeCapability(Gpu.Name)
               : loadsOn(Name, Gpu)) &&
        (!Best || Capability > computeCapability(*Best)))
      Best = Name;
  }
  return Best;
}

} // namespace looplift
