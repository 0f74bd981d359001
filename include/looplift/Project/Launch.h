// Runs a build's compiler command on the translations of its sources.
#ifndef LOOPLIFT_PROJECT_LAUNCH_H
#define LOOPLIFT_PROJECT_LAUNCH_H

#include "looplift/Project/Substitution.h"
#include "looplift/Toolchain/CompilerCommand.h"
#include <map>

namespace looplift {

struct Launch {
  CompilerCommand Command;
  Compiler With;
  /// The offload flags that Command lacks, to compile and to link.
  Words CompileFlags, LinkFlags;
  /// The build has no OpenMP, so the other sources must get none of those.
  bool HidesOpenMP = false;
  /// For each source with regions, by its index in Command.Arguments.
  std::map<size_t, std::vector<Replacement>> Translations;
  /// The file to give the compiler as standard input; empty for looplift's.
  std::string Input;
};

/// Returns the compiler's exit status. Its own files go under \p Folder.
llvm::Expected<int> launch(const Launch &What, const std::string &Folder);

} // namespace looplift

#endif
