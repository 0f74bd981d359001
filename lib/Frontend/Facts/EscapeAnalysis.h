// Finds the local arrays that no other code can reach, and those that are dead
// after a region.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_ESCAPEANALYSIS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_ESCAPEANALYSIS_H

#include "Syntax/Syntax.h"
#include "llvm/ADT/DenseSet.h"

namespace looplift {

/// Those of \p Named, the variables that \p Region uses, that are confined to
/// \p Function. Memory that the region may free is not.
llvm::DenseMap<const clang::VarDecl *, EscapeInfo>
findConfined(const clang::FunctionDecl &Function,
             llvm::ArrayRef<const clang::Stmt *> Region,
             const llvm::DenseSet<const clang::VarDecl *> &Named);

} // namespace looplift

#endif
