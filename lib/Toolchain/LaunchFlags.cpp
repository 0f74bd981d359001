#include "looplift/Toolchain/LaunchFlags.h"
#include "looplift/Toolchain/Flag.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

/// What a flag decides. The user's flag stands for ours of the same kind.
enum class Decides : std::uint8_t {
  Nothing,
  OpenMP,
  IntelOpenMP,
  Device,
  /// For nvc, whose -gpu also serves OpenACC and CUDA.
  OpenMPOnGpu,
  Capability,
  Toolkit,
};

Decides decisionOf(StringRef Word) {
  static const std::pair<Regex, Decides> Spellings[] = {
      {Regex("^-fopenmp(=|$)"), Decides::OpenMP},
      {Regex("^-(fi|q)openmp$"), Decides::IntelOpenMP},
      {Regex("^(--offload-arch|-fopenmp-targets|-foffload)="), Decides::Device},
      {Regex("^-(mp|target)=(.*,)?gpu(,|$)"), Decides::OpenMPOnGpu},
      {Regex("^-gpu=(.*,)?cc"), Decides::Capability},
      {Regex("^--(cuda-path|rocm-device-lib-path)="), Decides::Toolkit}};
  for (const auto &[Spelling, Decision] : Spellings)
    if (Spelling.match(Word))
      return Decision;
  return Decides::Nothing;
}

bool choosesDevice(StringRef Word) {
  return decisionOf(Word) == Decides::Device ||
         decisionOf(Word) == Decides::OpenMPOnGpu;
}

} // namespace

std::optional<Target> deviceChosenBy(const Words &Flags) {
  if (none_of(Flags, choosesDevice))
    return std::nullopt;
  Regex Architecture(
      "(arch|isa|-fopenmp-targets)=(sm_[0-9]+[af]?|gfx[0-9a-f]+|spir64)");
  Regex Capability("^-gpu=(.*,)?cc([0-9]+)");
  Regex AnyGpu("nvptx|amdgcn|gpu|=native|=default");
  Target Chosen = cpuTarget();
  for (const std::string &Word : Flags) {
    SmallVector<StringRef> Groups;
    if (Architecture.match(Word, &Groups))
      return parseTarget(Groups[2]).value_or(Target());
    if (Capability.match(Word, &Groups))
      return parseTarget("sm_" + Groups[2].str()).value_or(Target());
    if (choosesDevice(Word) && AnyGpu.match(Word))
      Chosen = Target();
  }
  return Chosen;
}

std::optional<std::string> cudaPathIn(const Words &Flags) {
  for (StringRef Word : reverse(Flags))
    if (Word.consume_front("--cuda-path="))
      return Word.str();
  return std::nullopt;
}

/// What the last flag about OpenMP says, if there is one.
static std::optional<bool> wantsOpenMP(const Words &Flags) {
  const Regex On("^-((f|fi|q)openmp|mp)(=|$)");
  const Regex Off("^-(fno-i?openmp|qno-openmp|nomp)$");
  for (StringRef Word : reverse(Flags))
    if (On.match(Word) || Off.match(Word))
      return On.match(Word);
  return std::nullopt;
}

bool turnsOpenMPOn(const Words &Flags) { return wantsOpenMP(Flags) == true; }
bool turnsOpenMPOff(const Words &Flags) { return wantsOpenMP(Flags) == false; }

Words missingFlags(const Words &Needed, const Words &Flags, bool Links) {
  return without(Needed, [&](const Flag &F) {
    const StringRef Word = F.Spelling.front();
    const Decides Own = Word.contains("=-misa=") || Word.contains("=-march=")
                            ? Decides::Device
                            : decisionOf(Word);
    if (Own != Decides::Nothing)
      return any_of(Flags,
                    [&](StringRef Given) { return decisionOf(Given) == Own; });
    return !std::ranges::search(Flags, F.Spelling).empty() ||
           (!Links && F.isForLinker());
  });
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
