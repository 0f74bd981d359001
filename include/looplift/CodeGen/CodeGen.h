// Turns plans into a tree of code, and that into text. It decides nothing.
#ifndef LOOPLIFT_CODEGEN_CODEGEN_H
#define LOOPLIFT_CODEGEN_CODEGEN_H

#include "looplift/CodeGen/Code.h"

namespace looplift {

/// Data points into Kernels, so a plan is moved and never copied.
struct RegionPlan {
  const Region *Of = nullptr;
  Schedule Kernels;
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

/// Divides \p All into the instantiations of each region.
template <typename Plans> std::vector<Plans> byText(Plans All) {
  std::vector<Plans> Result;
  for (; !All.empty(); All = All.drop_front(Result.back().size()))
    Result.push_back(All.take_while([&](const RegionPlan &Plan) {
      return Plan.Of->At == All.front().Of->At;
    }));
  return Result;
}

/// What a translation tells the runtime. Each includes the one before.
enum class Probes : std::uint8_t {
  None,
  /// Its kernels, transfers and fallbacks.
  Events,
  /// What it takes to compare each kernel with its serial loop.
  Checks,
};

/// The reasons for a fallback that are a choice.
inline constexpr const char *TooSmallToGain = "it is too small to gain";
inline constexpr const char *TooLargeToGather =
    "it is not split, and the arrays are too large to gather";

struct CodeOptions {
  Probes Probing = Probes::None;
  /// The compiler is to see the lines of the originals.
  bool LineDirectives = false;
  bool HasGpuAwareMpi = false;
};

/// The translation of one file, on its way through the last passes.
struct FileCode {
  const FilePlan &Plan;
  CodeOptions Options;
  /// An excerpt of the whole file.
  Code Tree;
  /// Directives that declare reductions, by a name for each.
  std::map<std::string, std::string> Reductions = {};
};

FileCode generate(const FilePlan &File, CodeOptions Options);
/// Makes the changes that only a fault or a habit of one compiler calls for.
void applyWorkarounds(FileCode &File);
/// Turns data directives into calls of the runtime, if the options ask for
/// that.
void instrument(FileCode &File);
/// The text of each file, with the helpers that it uses. The first file
/// includes the others.
std::vector<std::string> print(llvm::ArrayRef<FileCode> Files);
/// The text of one file without them.
std::string printCode(const FileCode &File);
/// What would become of one region, for comparing.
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
