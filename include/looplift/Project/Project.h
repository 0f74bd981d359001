// Finds the calls that lead from regions into other source files.
#ifndef LOOPLIFT_PROJECT_PROJECT_H
#define LOOPLIFT_PROJECT_PROJECT_H

#include "looplift/Pipeline/Pipeline.h"
#include "llvm/Support/Error.h"

namespace looplift {

struct ProjectCalls {
  /// One for each source, in their order.
  std::vector<CrossTUInfo> Of;
  /// The sources and their headers, the system's apart.
  std::set<std::string> Inputs;
  /// How many sources had to be read, as they were new or had changed.
  unsigned Read = 0;
  /// Some source, or a file that it includes, does not exist yet.
  bool IsIncomplete = false;
};

/// Remembers what it learns of each source in \p CacheFolder, unless that is
/// empty or cannot be written. A source that does not compile has no calls.
ProjectCalls followCalls(llvm::ArrayRef<SourceJob> Sources,
                         const std::string &CacheFolder, AutoOffload Adopts);

/// Sets Others in each of \p Jobs. They are a whole program, unless they are
/// among the sources of \p Database.
llvm::Error introduce(llvm::MutableArrayRef<SourceJob> Jobs, AutoOffload Adopts,
                      const std::string &Database = "");

} // namespace looplift

#endif
