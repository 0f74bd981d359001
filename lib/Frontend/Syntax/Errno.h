// Programs that read what maths functions leave in `errno`.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_ERRNO_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_ERRNO_H

#include "clang/AST/Decl.h"

namespace looplift {

/// Whether one of \p Functions reads `errno`, other than after a call of the
/// system's that reports through it. With \p OfCallees, only a read that
/// follows a call counts.
bool readsMathErrors(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                     bool OfCallees = false);
/// Whether \p F is a maths function that may set it.
bool setsErrno(const clang::FunctionDecl &F);
/// Whether it also does so for a result that is too small.
bool reportsUnderflow(const clang::FunctionDecl &F);

} // namespace looplift

#endif
