// One source file through every stage, from its text to its translation.
#ifndef LOOPLIFT_PIPELINE_PIPELINE_H
#define LOOPLIFT_PIPELINE_PIPELINE_H

#include "looplift/IR/AutoOffload.h"
#include "looplift/IR/SourceJob.h"
#include "looplift/IR/Target.h"
#include "looplift/Pipeline/TuningOptions.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace looplift {

struct TranslateOptions {
  Target For;
  /// It is, whatever device For shapes the kernels for.
  bool IsBuiltForGpu = false;
  /// It is built with no device, so kernels have only threads to gain.
  bool HasNoCopies = false;
  bool StrictFP = false;
  bool RequireOffload = false;
  /// Loops are not restructured, whatever the target.
  bool KeepsLoops = false;
  /// Emit #line directives, so that __FILE__, __LINE__ and the compiler's
  /// messages name the user's file when the output is built from elsewhere.
  bool LineDirectives = false;
  /// The caller has no use for Translation::Headers, so regions in headers get
  /// a warning.
  bool OnlyMainFile = false;
  /// The user's build has no OpenMP, so their own code must see none either.
  bool HidesOpenMP = false;
  TuningOptions Tuning = {};
  /// Kernels and transfers go through the runtime.
  bool Instruments = false;
  /// So they do, and it compares each kernel with its serial loop.
  bool ChecksKernels = false;
  AutoOffload Adopts = {};
  /// The text is not used, so a race in an OpenMP loop is no error.
  bool OnlyExplains = false;

  /// Kernels are split over the ranks of an MPI job.
  bool Splits = false;
  /// The program's own messages go straight from one device to another.
  bool HasGpuAwareMpi = false;
  /// One of passNames(), whose result goes to the diagnostics.
  std::string DumpAfter = {};

  bool runsOnGpu() const { return IsBuiltForGpu || For.isGpu(); }
  bool callsRuntime() const {
    return Instruments || ChecksKernels || Tuning.HasVariants || Splits;
  }
};

/// A header of the project that holds regions.
struct TranslatedHeader {
  /// Absolute, with symbolic links resolved.
  std::string Path;
  /// Right for the one source file that it was translated with.
  std::string Text;
};

/// A pragma that says what was inferred.
struct Annotation {
  /// Absolute, with symbolic links resolved.
  std::string Path;
  /// It goes ahead of this place, which may be in the middle of a line. Both
  /// count from 1, and columns are bytes.
  unsigned Line = 0, Column = 0;
  /// Such as `#pragma looplift offload`.
  std::string Text;
};

/// For each place that may take its serial code, by file and first line: the
/// line on which that code ends.
using FallbackLines = std::map<std::pair<std::string, unsigned>, unsigned>;

struct Translation {
  std::string Text;
  /// What the compiler has to see in place of the originals.
  std::vector<TranslatedHeader> Headers;
  /// In the order of their places within each file.
  std::vector<Annotation> Annotations;
  unsigned Regions = 0;
  unsigned Kernels = 0;
  FallbackLines LastLines;
  /// Empty unless tuning is in use.
  std::vector<tuning::KernelInfo> Tunable;
  /// What `explain` prints for this file, as text and as one JSON object.
  std::string Explanation;
  llvm::json::Value ExplanationJSON = nullptr;
};

/// Translates \p Job and prints its diagnostics to \p Diagnostics. Returns
/// nothing after an error. Writes no file.
std::optional<Translation> translate(const SourceJob &Job,
                                     const TranslateOptions &Options,
                                     llvm::raw_ostream &Diagnostics);

/// In the order in which they run.
std::vector<llvm::StringRef> passNames();

/// The stages recurse over expressions, and generated code has very long ones.
void onLargeStack(llvm::function_ref<void()> Work);

} // namespace looplift

#endif
