// The lines of a source file, numbered as in diagnostics.
#ifndef LOOPLIFT_SUPPORT_LINES_H
#define LOOPLIFT_SUPPORT_LINES_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace looplift {

inline constexpr llvm::StringRef ByteOrderMark = "\xEF\xBB\xBF";

/// Each is a slice of \p Text, without its ending or a byte order mark.
std::vector<llvm::StringRef> sourceLines(llvm::StringRef Text);

} // namespace looplift

#endif
