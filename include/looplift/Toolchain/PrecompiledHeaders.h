// Makes a compiler read the text of headers that a build has precompiled.
#ifndef LOOPLIFT_TOOLCHAIN_PRECOMPILEDHEADERS_H
#define LOOPLIFT_TOOLCHAIN_PRECOMPILEDHEADERS_H

#include "looplift/Support/Words.h"

namespace looplift {

/// \p Flags with each precompiled header exchanged for the header itself. The
/// precompiled form holds no translation, and was built without offloading.
/// \p Program is the compiler, and relative paths start at \p Directory.
Words withoutPrecompiledHeaders(const Words &Flags, const std::string &Program,
                                llvm::StringRef Directory = "");

} // namespace looplift

#endif
