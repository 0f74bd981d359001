// Makes Clang or GCC read translations in place of the user's files.
#ifndef LOOPLIFT_PROJECT_SUBSTITUTION_H
#define LOOPLIFT_PROJECT_SUBSTITUTION_H

#include "looplift/Pipeline/Pipeline.h"
#include "looplift/Support/Words.h"
#include "looplift/Toolchain/Toolchain.h"

namespace looplift {

struct Replacement {
  /// A path that leads to the original from looplift's own directory.
  std::string Path;
  /// The original as the compiler first spells it.
  std::string Name;
  std::string Text;
};

/// The source of \p Job, and then its translated headers.
std::vector<Replacement> replacementsFor(const SourceJob &Job,
                                         const Translation &Translated);

/// What to add to a command that names the original files.
struct Substitution {
  Words Flags;
  /// NAME=VALUE settings.
  Words Environment;
};

/// Writes the texts to the new folder \p Folder. The compiler goes on finding
/// and naming the originals, by whatever path, and only their contents differ.
/// So include paths, dependency files and debug information need no repair.
llvm::Expected<Substitution> substitute(const Compiler &With,
                                        llvm::ArrayRef<Replacement> Files,
                                        const std::string &Folder);

} // namespace looplift

#endif
