// Clang names the device's copy of a `static` variable after the file that
// declares it, so sources with one header would share it. A macro at the top of
// each translation gives it a name of its own.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_STATICS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_STATICS_H

#include "clang/AST/Decl.h"

namespace looplift {

/// Whether each source that includes the file of \p D has its own.
bool isHeaderStatic(const clang::NamedDecl &D);
/// Whether a macro with the name of \p D changes nothing that other files see.
bool canRename(const clang::NamedDecl &D);

} // namespace looplift

#endif
