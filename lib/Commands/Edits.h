// Works out one set of edits that is right for all the sources of a project.
#ifndef LOOPLIFT_LIB_COMMANDS_EDITS_H
#define LOOPLIFT_LIB_COMMANDS_EDITS_H

#include "Batch.h"
#include "looplift/Project/Ownership.h"
#include "looplift/Support/Files.h"

namespace looplift {

/// The files that translating \p All changes, or with \p Annotates those that
/// gain inferred pragmas, by their real paths and in their order. Headers that
/// are not \p Own count as system headers. Prints diagnostics, and fails if a
/// source has an error or if two sources disagree about a header.
llvm::Expected<std::vector<FileEdit>>
planEdits(const Batch &All, const Ownership &Own, bool Annotates);

} // namespace looplift

#endif
