// What happens between passes: dumps for --dump-after, and the verifier.
#ifndef LOOPLIFT_LIB_PIPELINE_PASSLOG_H
#define LOOPLIFT_LIB_PIPELINE_PASSLOG_H

#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

/// With LOOPLIFT_VERIFY in the environment, as in the tests, a broken invariant
/// ends the process.
class PassLog {
public:
  explicit PassLog(llvm::StringRef DumpAfter);

  void after(llvm::StringRef Pass, const Region &R);
  /// Stands for the passes `kernels` and `data`, which try several plans.
  void afterPlanning(const FilePlan &File);
  const std::string &dump() const { return Dump; }

private:
  llvm::StringRef DumpAfter;
  bool Verifies;
  std::string Dump;
};

} // namespace looplift

#endif
