// Matches pragmas to the statements that they mark.
#ifndef LOOPLIFT_LIB_FRONTEND_REGIONS_H
#define LOOPLIFT_LIB_FRONTEND_REGIONS_H

#include "Pragmas.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace looplift {

/// Lowers each region. \p Result starts with the main file, and gains the
/// headers that have pragmas. Reports misplaced pragmas through Clang.
void findRegions(clang::ASTContext &Context, TokenLogs &Tokens,
                 const std::vector<Pragma> &Pragmas,
                 std::vector<Module> &Result);

} // namespace looplift

#endif
