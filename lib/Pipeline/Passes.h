// The list of passes, and what happens between them.
#ifndef LOOPLIFT_PIPELINE_PASSES_H
#define LOOPLIFT_PIPELINE_PASSES_H

#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

/// Runs the passes of each stage in turn. With LOOPLIFT_VERIFY in the
/// environment, as in the tests, a broken invariant ends the process.
class PassRunner {
public:
  /// takeDump() is to show the result of the pass \p DumpAfter.
  explicit PassRunner(llvm::StringRef DumpAfter);

  /// It comes once, before any plan.
  void canonicalize(Region &R);
  /// \p Plan is from selectKernels().
  Schedule transform(const SourceText &Source, Schedule Plan);
  /// Planning tries several plans, and these are the ones that it keeps.
  void afterPlanning(const FilePlan &File);
  FileCode generate(const FilePlan &File, CodeOptions Options);

  std::string takeDump() { return std::exchange(Dump, {}); }

  Solver S;

private:
  llvm::StringRef DumpAfter;
  bool Verifies;
  std::string Dump;
};

} // namespace looplift

#endif
