// Where a build has no OpenMP, the translation must not turn it on for the
// user's own code, although it is compiled with OpenMP.
#ifndef LOOPLIFT_LIB_FRONTEND_PARSE_DORMANT_H
#define LOOPLIFT_LIB_FRONTEND_PARSE_DORMANT_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace looplift {

/// Shows the files of \p Real without `_OPENMP` and without OpenMP's
/// directives, at the same offsets. Those that this changes go into \p Changed,
/// by real path.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withoutOpenMP(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Real,
              std::map<std::string, std::string> &Changed);

} // namespace looplift

#endif
