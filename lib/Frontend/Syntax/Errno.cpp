#include "Errno.h"
#include "Library.h"
#include "OpenMPSyntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::StringRef;

static bool isNamed(const clang::FunctionDecl &F,
                    llvm::ArrayRef<StringRef> Names) {
  const StringRef Name = libraryName(F);
  return llvm::is_contained(Names, Name) ||
         ((Name.ends_with("f") || Name.ends_with("l")) &&
          llvm::is_contained(Names, Name.drop_back()));
}

bool reportsUnderflow(const clang::FunctionDecl &F) {
  return isNamed(F,
                 {"erfc", "exp", "exp2", "ldexp", "pow", "scalbn", "tgamma"});
}

bool setsErrno(const clang::FunctionDecl &F) {
  return F.getASTContext().getLangOpts().MathErrno &&
         (libraryRole(F) == LibraryRole::Math || isLibraryCode(F)) &&
         F.getReturnType()->isRealFloatingType() &&
         (reportsUnderflow(F) ||
          isNamed(F, {"acos",      "acosh", "asin",  "atanh", "cos",
                      "cosh",      "expm1", "fdim",  "fmod",  "hypot",
                      "lgamma",    "log",   "log10", "log1p", "log2",
                      "remainder", "sin",   "sinh",  "sqrt",  "tan"}));
}

static bool isErrno(const clang::Expr *E) {
  const auto *Deref = dyn_cast<clang::UnaryOperator>(E->IgnoreParens());
  const clang::FunctionDecl *F =
      Deref ? directCallee(Deref->getSubExpr()->IgnoreParens()) : nullptr;
  return F && libraryName(*F) == "__errno_location";
}

/// Whether a program reads `errno` to learn why a call of \p F has failed.
static bool reportsThroughErrno(const clang::FunctionDecl &F) {
  const clang::SourceManager &SM = F.getASTContext().getSourceManager();
  const LibraryRole Role = libraryRole(F);
  return SM.isInSystemHeader(SM.getExpansionLoc(F.getLocation())) &&
         F.isExternC() &&
         (Role == LibraryRole::None || Role == LibraryRole::Host) &&
         !libraryName(F).starts_with("omp_") &&
         !libraryName(F).starts_with("__") &&
         !isNamed(F, {"clock", "clock_gettime", "fflush", "fputs",
                      "gettimeofday", "putchar", "puts", "time"});
}

static bool readsMathErrors(const clang::FunctionDecl &F, bool OfCallees) {
  bool MayBeOfMaths = !OfCallees;
  bool Reads = false;
  std::function<bool(const clang::Stmt *)> Visit = [&](const clang::Stmt *S) {
    const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(S);
    Reads |= MayBeOfMaths && Cast &&
             Cast->getCastKind() == clang::CK_LValueToRValue &&
             isErrno(Cast->getSubExpr());
    const clang::FunctionDecl *Callee = directCallee(S);
    if (!llvm::isa<clang::CallExpr>(S))
      return true;
    if (Callee && libraryName(*Callee).starts_with("strerror"))
      return false;
    for (const clang::Stmt *Operand : S->children())
      descendInto(Operand, Visit);
    if (Callee && reportsThroughErrno(*Callee))
      MayBeOfMaths = false;
    else if (!Callee || setsErrno(*Callee) ||
             (libraryRole(*Callee) == LibraryRole::None &&
              !isLibraryCode(*Callee)))
      MayBeOfMaths = true;
    return false;
  };
  descendInto(F.getBody(), Visit);
  return Reads;
}

bool readsMathErrors(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                     bool OfCallees) {
  return llvm::any_of(Functions, [&](const clang::FunctionDecl *F) {
    const clang::ASTContext &Context = F->getASTContext();
    return Context.getLangOpts().MathErrno && !F->isDependentContext() &&
           Context.Idents.find("__errno_location") != Context.Idents.end() &&
           readsMathErrors(*F, OfCallees);
  });
}

} // namespace looplift
