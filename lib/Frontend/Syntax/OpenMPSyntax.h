// Questions about code that has OpenMP directives in it.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_OPENMPSYNTAX_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_OPENMPSYNTAX_H

#include "Usage.h"
#include "clang/AST/StmtOpenMP.h"

namespace looplift {

using OMPDirective = clang::OMPExecutableDirective;

/// The statement under \p D as it was written, or null.
const clang::Stmt *statementOf(const OMPDirective &D);
/// Calls \p Visit on \p S, and on what is under it if that returns true. Unlike
/// Clang's children(), it goes into directives.
void descendInto(const clang::Stmt *S,
                 llvm::function_ref<bool(const clang::Stmt *)> Visit);
/// The first statement at or under \p S that passes \p Test, or null.
const clang::Stmt *
findUnder(const clang::Stmt *S,
          llvm::function_ref<bool(const clang::Stmt *)> Test);
/// The variable that the header of \p Loop steps, or null.
const clang::VarDecl *steppedBy(const clang::Stmt *Loop);

/// What \p S itself assigns or steps, or null.
const clang::Expr *targetOf(const clang::Stmt *S);
/// The variable that \p Lvalue is a part of, or is reached from.
struct RootOf {
  explicit RootOf(const clang::Expr *Lvalue);
  const clang::VarDecl *Var = nullptr;
  bool IsBehindPointer = false;
};
bool names(const clang::Stmt *Code, const clang::VarDecl &V);
/// Whether \p Code assigns \p V itself, or a part of it.
bool assigns(const clang::Stmt *Code, const clang::VarDecl &V);
/// The variables that the explicit clauses of one \p Kind on \p D name.
std::vector<const clang::VarDecl *> listedIn(const OMPDirective &D,
                                             llvm::omp::Clause Kind);

/// Why \p Code, with the functions that it calls, depends on its threads, other
/// than through the call \p But.
std::optional<Reason> whyTiedToThreads(const clang::Stmt *Code,
                                       const ParsedFile &File,
                                       const clang::Expr *But = nullptr);
/// Whether code may read what \p V held before \p Construct, which has a copy.
bool isReadPast(const clang::VarDecl &V, const OMPDirective &Construct,
                const clang::FunctionDecl &In, const ParsedFile &File,
                const Usage &Uses);

} // namespace looplift

#endif
