// Tells the project's own files from those of others.
#ifndef LOOPLIFT_PROJECT_OWNERSHIP_H
#define LOOPLIFT_PROJECT_OWNERSHIP_H

#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

class Ownership {
public:
  /// \p Database may be empty; \p Sources may not.
  Ownership(llvm::ArrayRef<SourceJob> Sources, const std::string &Database);

  const std::string &root() const { return Root; }

  /// A phrase such as "it is in the build folder", or empty if the file at the
  /// real path \p Path is the project's.
  std::string whyForeign(llvm::StringRef Path) const;

private:
  std::string Root;
  /// Where the build puts what it generates or fetches; may be empty.
  std::string Generated;
};

} // namespace looplift

#endif
