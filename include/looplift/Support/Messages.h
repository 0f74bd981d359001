// The driver's own messages, which have no place in a source file.
#ifndef LOOPLIFT_SUPPORT_MESSAGES_H
#define LOOPLIFT_SUPPORT_MESSAGES_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace looplift {

inline constexpr int ExitDone = 0;
/// An error in the input, or a failed check.
inline constexpr int ExitFailed = 1;
inline constexpr int ExitWrongUsage = 2;

/// An error whose \p Message is fit to show to the user.
llvm::Error failure(const llvm::Twine &Message);

/// A failure whose cause has been printed already, such as by Clang.
llvm::Error reportedFailure();

/// Each prints one line, such as "looplift: warning: ...", to standard error.
void reportError(llvm::Error Failure);
void reportWarning(const llvm::Twine &Message);
void reportNote(const llvm::Twine &Message);

} // namespace looplift

#endif
