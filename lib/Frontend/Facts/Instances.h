// The instantiations of a template, and how code inside it can tell them apart.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_INSTANCES_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_INSTANCES_H

#include "looplift/IR/Region.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class FunctionDecl;
class QualType;
} // namespace clang

namespace looplift {

/// Whether the body of \p F was made from a template, or from a lambda in one.
bool isInstantiation(const clang::FunctionDecl &F);
/// Those of \p Candidates that are complete instantiations of \p Written.
std::vector<const clang::FunctionDecl *>
instantiationsOf(const clang::FunctionDecl &Written,
                 llvm::ArrayRef<const clang::FunctionDecl *> Candidates);
bool hasIntegerParameter(const clang::FunctionDecl &F);
/// \p F among its \p Siblings, which include it.
Instance describeInstance(const clang::FunctionDecl &F,
                          llvm::ArrayRef<const clang::FunctionDecl *> Siblings);
/// The template parameter that stands for \p T in \p F, or nothing.
std::string parameterFor(clang::QualType T, const clang::FunctionDecl &F);

} // namespace looplift

#endif
