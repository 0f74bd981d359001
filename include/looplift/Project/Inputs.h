// The files on a command line, each with the flags that compile it.
#ifndef LOOPLIFT_PROJECT_INPUTS_H
#define LOOPLIFT_PROJECT_INPUTS_H

#include "looplift/Pipeline/Pipeline.h"
#include "looplift/Project/CompileDatabase.h"
#include "looplift/Support/Words.h"
#include <optional>

namespace looplift {

struct InputOptions {
  /// If there are none, every source of the database at BuildPath is meant.
  Words Files;
  /// The value of -p.
  std::optional<std::string> BuildPath;
  /// What follows "--". Even an empty list stops the search for a database.
  std::optional<Words> CompilerFlags;
  /// The sources may include looplift.h.
  bool FindsRuntimeHeader = false;
};

struct Inputs {
  /// Never empty.
  std::vector<SourceJob> Sources;
  /// Object files, libraries and the linker's options.
  Words Link;
  /// The compile_commands.json that gave the flags, if one did.
  std::string Database;
  /// What is missing from Sources, when a whole database is meant.
  std::vector<UnusableSource> Unusable;
};

/// Fails if a file cannot be read, its flags cannot be found, or none of the
/// files is a source.
llvm::Expected<Inputs> resolveInputs(const InputOptions &Options);

} // namespace looplift

#endif
