// Whether anything but the program's first thread may use its memory.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_SHARING_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_SHARING_H

#include "Syntax/Usage.h"

namespace looplift {

/// False only for a source that holds `main` and all that it calls, apart from
/// the serial parts of the C and C++ libraries.
bool mayShareMemory(const clang::ASTContext &Context, const Usage &Uses);

} // namespace looplift

#endif
