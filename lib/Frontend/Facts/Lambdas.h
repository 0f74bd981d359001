// Finds the lambdas of a function that can be taken as part of a region's text.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_LAMBDAS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_LAMBDAS_H

#include "Syntax/Usage.h"
#include "llvm/ADT/DenseSet.h"

namespace looplift {

/// By closure type. Each would mean the same if it were written again anywhere
/// in the region, capturing everything by reference.
using Lambdas =
    llvm::DenseMap<const clang::CXXRecordDecl *,
                   std::pair<const clang::LambdaExpr *, LambdaText>>;

using ClosureTypes = llvm::DenseSet<const clang::CXXRecordDecl *>;
Lambdas findRestatableLambdas(const ParsedFile &File, const Usage &Uses,
                              const clang::FunctionDecl &Function, Span Region,
                              const ClosureTypes &Except);

/// Whether \p Class is a closure whose captures compilers may put in different
/// orders.
bool hasUnspecifiedLayout(const clang::CXXRecordDecl &Class);

/// Why Clang could not compile a kernel in \p F, for the lambdas around it;
/// empty if it can.
std::string whyNoKernelIn(const clang::FunctionDecl &F);

} // namespace looplift

#endif
