#include "looplift/Driver/LaunchFlags.h"
#include "Flag.h"
#include "looplift/Driver/TargetNames.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

bool choosesDevice(StringRef Word) {
  return Word.starts_with("--offload-arch=") ||
         Word.starts_with("-fopenmp-targets=") ||
         Word.starts_with("-foffload=");
}

bool enablesOpenMP(StringRef Word) {
  return Word == "-fopenmp" || Word.starts_with("-fopenmp=");
}

} // namespace

std::optional<Target> deviceChosenBy(const Words &Flags) {
  if (none_of(Flags, choosesDevice))
    return std::nullopt;
  Regex Architecture("(arch|isa)=(sm_[0-9]+[af]?|gfx[0-9a-f]+)");
  Regex AnyGpu("nvptx|amdgcn|=native|=default");
  Target Chosen = cpuTarget();
  for (const std::string &Word : Flags) {
    SmallVector<StringRef> Groups;
    if (Architecture.match(Word, &Groups))
      return parseTarget(Groups[2]).value_or(Target());
    if (choosesDevice(Word) && AnyGpu.match(Word))
      Chosen = Target();
  }
  return Chosen;
}

bool turnsOpenMPOff(const Words &Flags) {
  for (StringRef Word : reverse(Flags))
    if (Word == "-fno-openmp" || enablesOpenMP(Word))
      return Word == "-fno-openmp";
  return false;
}

Words missingFlags(const Words &Needed, const Words &Flags, bool Links) {
  Words Missing = Needed;
  erase_if(Missing, [&](StringRef Word) {
    if (enablesOpenMP(Word))
      return any_of(Flags, enablesOpenMP);
    if (choosesDevice(Word) || Word.contains("=-misa=") ||
        Word.contains("=-march="))
      return any_of(Flags, choosesDevice);
    return is_contained(Flags, Word) || (!Links && Word.starts_with("-Wl,"));
  });
  return Missing;
}

Words flagsForReading(const Words &Flags) {
  Regex Unwanted("^(-P$|-CC?$|-d[DIMNU]$|-f(directives-only|pch-preprocess|"
                 "time-trace|deps-|openmp-targets|offload)|--offload|"
                 "-Xopenmp-target)");
  return without(Flags, [&](const Flag &F) {
    return F.choosesOutputs() || F.isForLinker() ||
           Unwanted.match(F.Spelling.front()) ||
           (F.is(options::OPT_Xclang) && F.Value == "-emit-pch");
  });
}

} // namespace looplift
