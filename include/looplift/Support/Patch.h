// The difference between two texts, as a patch for 'git apply' or 'patch -p1'.
#ifndef LOOPLIFT_SUPPORT_PATCH_H
#define LOOPLIFT_SUPPORT_PATCH_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace looplift {

/// The patch that turns the file at the relative \p Path from \p Old into
/// \p New, byte for byte. Empty if they are equal.
std::string patchFor(llvm::StringRef Path, llvm::StringRef Old,
                     llvm::StringRef New);

} // namespace looplift

#endif
