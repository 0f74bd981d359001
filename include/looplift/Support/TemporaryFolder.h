// A folder for files that must not outlive the command.
#ifndef LOOPLIFT_SUPPORT_TEMPORARYFOLDER_H
#define LOOPLIFT_SUPPORT_TEMPORARYFOLDER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace looplift {

/// Calls \p Use with the absolute path of a new, private folder, and removes it
/// afterwards, also when looplift is interrupted.
llvm::Error
withTemporaryFolder(llvm::function_ref<llvm::Error(const std::string &)> Use);

} // namespace looplift

#endif
