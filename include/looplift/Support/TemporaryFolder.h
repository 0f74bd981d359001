// A folder for files that must not outlive the command.
#ifndef LOOPLIFT_SUPPORT_TEMPORARYFOLDER_H
#define LOOPLIFT_SUPPORT_TEMPORARYFOLDER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace looplift {

/// Calls \p Use with the absolute path of a new, private folder, and removes it
/// afterwards, also when looplift is interrupted.
llvm::Error
withTemporaryFolder(llvm::function_ref<llvm::Error(const std::string &)> Use);

/// The same for a \p Use that has a result.
template <typename T>
llvm::Expected<T> withTemporaryFolder(
    llvm::function_ref<llvm::Expected<T>(const std::string &)> Use) {
  std::optional<T> Result;
  if (llvm::Error Failure = withTemporaryFolder([&](const std::string &Folder) {
        return Use(Folder).moveInto(Result);
      }))
    return Failure;
  return std::move(*Result);
}

} // namespace looplift

#endif
