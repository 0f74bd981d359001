// The sources of one command, which may be all those of a build.
#ifndef LOOPLIFT_LIB_COMMANDS_BATCH_H
#define LOOPLIFT_LIB_COMMANDS_BATCH_H

#include "looplift/Commands/Commands.h"

namespace looplift {

struct Batch {
  /// Sources know of each other's calls.
  Inputs Files;
  TranslateOptions Options;
  /// At least one.
  unsigned Jobs = 1;
};

/// The files that \p Call names, or else every source of its database.
llvm::Expected<Batch> prepareBatch(const Invocation &Call);

/// What came of translating one source.
struct SourceResult {
  /// Nothing after an error.
  std::optional<Translation> Result;
  std::string Diagnostics;
};

/// Translates \p Sources in parallel, with the options of \p With.
std::vector<SourceResult> translateEach(llvm::ArrayRef<SourceJob> Sources,
                                        const Batch &With);

/// Prints the diagnostics of \p Results, and fails if one of them did.
llvm::Error reportResults(llvm::ArrayRef<SourceResult> Results);

} // namespace looplift

#endif
