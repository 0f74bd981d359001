// Writes plans into the source text. It decides nothing.
#ifndef LOOPLIFT_CODEGEN_CODEGEN_H
#define LOOPLIFT_CODEGEN_CODEGEN_H

#include "looplift/Data/DataPlan.h"

namespace looplift {

/// Data points into Kernels, so a plan is moved and never copied.
struct RegionPlan {
  const Region *Of = nullptr;
  KernelPlan Kernels;
  DataPlan Data;
  /// Why it cannot have the data manager that it needs.
  std::optional<Reason> WhyNoManager = {};
  /// Why an inferred region is left as it is.
  std::optional<Reason> WhyDeclined = {};
};

/// A file's regions. The instantiations of one region are adjacent; those that
/// need the same text get one translation, and the rest a branch each.
struct FilePlan {
  const Module *Of = nullptr;
  std::vector<RegionPlan> Regions;
};

/// What a translation tells the runtime. Each includes the one before.
enum class Probes : std::uint8_t {
  None,
  /// Its kernels, transfers and fallbacks.
  Events,
  /// What it takes to compare each kernel with its serial loop.
  Checks,
};

/// The one reason for a fallback that is a choice.
inline constexpr const char *TooSmallToGain = "it is too small to gain";

/// Each file with our pragmas taken out and OpenMP's put in. Every other byte
/// stays. The first file includes the others. With \p LineDirectives, the
/// compiler sees the originals' lines.
std::vector<std::string> generate(llvm::ArrayRef<FilePlan> Files,
                                  bool LineDirectives,
                                  Probes Probing = Probes::None,
                                  bool HasGpuAwareMpi = false);

/// What generate() would make of one region, for comparing.
std::string regionText(const Module &File, const RegionPlan &Plan);

using ExprPrinter = std::string (*)(const Expr &);
/// `name[i][j]`.
std::string subscripted(std::string Name, llvm::ArrayRef<Expr> Subscripts,
                        ExprPrinter Print = toC);
/// `array[first:length]`, with the inner dimensions in full.
std::string sectionText(const std::string &Name, const Variable &Array,
                        const Interval &Bounds, ExprPrinter Print = toC);

} // namespace looplift

#endif
