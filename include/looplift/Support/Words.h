// Command lines as lists of words, and as a shell spells them.
#ifndef LOOPLIFT_SUPPORT_WORDS_H
#define LOOPLIFT_SUPPORT_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace looplift {

using Words = std::vector<std::string>;

inline void append(Words &To, llvm::ArrayRef<std::string> More) {
  To.insert(To.end(), More.begin(), More.end());
}

/// Splits \p Text by a shell's rules for quotes and backslashes, and expands
/// nothing. Fails on a quote that is not closed.
llvm::Expected<Words> splitWords(llvm::StringRef Text);

/// The inverse of splitWords. Quotes only the words that need it.
std::string joinWords(llvm::ArrayRef<std::string> List);

} // namespace looplift

#endif
