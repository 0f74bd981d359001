// Matches pragmas to the statements that they mark.
#ifndef LOOPLIFT_LIB_FRONTEND_REGIONS_H
#define LOOPLIFT_LIB_FRONTEND_REGIONS_H

#include "Pragmas.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace looplift {

/// Lowers each region into \p Result. Reports misplaced pragmas through Clang.
void findRegions(clang::ASTContext &Context, const TokenLog &Tokens,
                 std::vector<Pragma> &Pragmas, Module &Result);

} // namespace looplift

#endif
