// Lowers the regions of a parsed file, and the functions that they call.
#ifndef LOOPLIFT_LIB_FRONTEND_REGIONS_H
#define LOOPLIFT_LIB_FRONTEND_REGIONS_H

#include "Pragmas.h"
#include "looplift/IR/Calls.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace looplift {

/// Fills in \p Main, and adds a module for each header that needs one. Errors
/// go through Clang.
std::vector<Module> findRegions(clang::ASTContext &Context, TokenLogs &Tokens,
                                const std::vector<Pragma> &Pragmas,
                                const Neighbours &Others, Module Main);

/// Fills in the calls of \p Into.
void findCalls(clang::ASTContext &Context, TokenLogs &Tokens,
               const std::vector<Pragma> &Pragmas, Module Main,
               FileCalls &Into);

} // namespace looplift

#endif
