// Finds out cheaply, with the build's own compiler, whether a file has regions.
#ifndef LOOPLIFT_TOOLCHAIN_REGIONSCAN_H
#define LOOPLIFT_TOOLCHAIN_REGIONSCAN_H

#include "looplift/Support/Words.h"

namespace looplift {

/// Whether preprocessing \p Source leaves one of looplift's pragmas outside the
/// system headers. \p Preprocessor is a compiler with the flags for that file,
/// but none that choose outputs. For a file that cannot be preprocessed, the
/// answer is whether its own text mentions a pragma.
bool hasRegions(const Words &Preprocessor, const std::string &Source);

/// Whether \p Text has a word that one of looplift's pragmas starts with.
bool mentionsPragma(llvm::StringRef Text);

/// Whether the output of -E has such a pragma outside the system headers.
bool showsPragma(llvm::StringRef Preprocessed);

/// The files that the output of -M lists, unescaped.
Words prerequisitesOf(llvm::StringRef Rule);

} // namespace looplift

#endif
