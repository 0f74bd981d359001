// Comparing paths. All are absolute and free of links, unless said otherwise.
#ifndef LOOPLIFT_SUPPORT_PATHS_H
#define LOOPLIFT_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace looplift {

/// Any \p Path in that form, as far as it exists.
std::string realPath(llvm::StringRef Path);

/// Whether \p Path is \p Folder or is under it. Nothing is in an empty one.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// \p Path from \p Folder if it is under it, or else as it is.
llvm::StringRef pathFrom(llvm::StringRef Folder, llvm::StringRef Path);

/// The top of the nearest Git work tree around \p Path; empty if there is none.
std::string workTreeOf(llvm::StringRef Path);

} // namespace looplift

#endif
