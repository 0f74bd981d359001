// What inferring regions has to know of a whole project.
#ifndef LOOPLIFT_LIB_PROJECT_INFERREDREGIONS_H
#define LOOPLIFT_LIB_PROJECT_INFERREDREGIONS_H

#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

class InferredRegions {
public:
  explicit InferredRegions(llvm::ArrayRef<FileCalls> Files);

  bool isRegion(const PossibleRegion &Each) const;
  /// Completes \p Others, whose calls are known. Both lists go with the files.
  void describe(llvm::ArrayRef<SourceJob> Sources,
                llvm::MutableArrayRef<CrossTUInfo> Others) const;

private:
  bool callsBusy(const OutgoingCalls &Calls) const;

  llvm::ArrayRef<FileCalls> Files;
  /// By the linker's names.
  std::set<std::string> Busy, Threaded;
};

} // namespace looplift

#endif
