#include "ThreadSlots.h"
#include "Syntax/Library.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

static bool calls(const clang::Stmt *S, llvm::StringRef Name) {
  const clang::FunctionDecl *F = directCallee(S);
  return F && libraryName(*F) == Name;
}

static unsigned countUnder(const clang::Stmt *Code,
                           llvm::function_ref<bool(const clang::Stmt *)> Test) {
  unsigned Count = 0;
  descendInto(Code, [&](const clang::Stmt *S) {
    Count += Test(S) ? 1 : 0;
    return true;
  });
  return Count;
}

static unsigned mentions(const clang::Stmt *Code, const clang::VarDecl &V) {
  return countUnder(Code, [&](const clang::Stmt *S) {
    return isa<clang::DeclRefExpr>(S) && referencedVariable(S) == &V;
  });
}

/// The local that the one call of \p Name in \p Code initialises.
static const clang::VarDecl *holderOf(const clang::Stmt *Code,
                                      llvm::StringRef Name) {
  const clang::VarDecl *Holder = nullptr;
  descendInto(Code, [&](const clang::Stmt *S) {
    if (isa<clang::DeclStmt>(S))
      for (const clang::VarDecl *V : variablesOf(S))
        if (V->hasLocalStorage() && V->getType()->isIntegerType() &&
            V->hasInit() && calls(V->getInit()->IgnoreParenCasts(), Name))
          Holder = V;
    return true;
  });
  auto IsCall = [&](const clang::Stmt *S) { return calls(S, Name); };
  return countUnder(Code, IsCall) == 1 ? Holder : nullptr;
}

/// Whether \p S is a loop whose counter stays below \p Count, and whose number
/// of iterations leaves no trace but in values.
static bool runsOverThreads(const clang::Stmt *S, const clang::VarDecl &Count) {
  const auto *For = dyn_cast<clang::ForStmt>(S);
  const auto *Test =
      For ? llvm::dyn_cast_or_null<clang::BinaryOperator>(For->getCond())
          : nullptr;
  return Test && Test->getOpcode() == clang::BO_LT && steppedBy(S) &&
         namedVariable(Test->getLHS()->IgnoreParenCasts()) == steppedBy(S) &&
         namedVariable(Test->getRHS()->IgnoreParenCasts()) == &Count &&
         !findUnder(S, [](const clang::Stmt *Inner) {
           return isa<clang::CallExpr>(Inner) &&
                  !isPure(llvm::cast<clang::Expr>(Inner));
         });
}

/// How many elements of \p Array in \p Code have a subscript that passes \p
/// Test.
static unsigned elements(const clang::Stmt *Code, const clang::VarDecl &Array,
                         llvm::function_ref<bool(const clang::Expr *)> Test) {
  return countUnder(Code, [&](const clang::Stmt *S) {
    const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(S);
    return Element &&
           namedVariable(Element->getBase()->IgnoreParenImpCasts()) == &Array &&
           Test(Element->getIdx()->IgnoreParenCasts());
  });
}

std::optional<ThreadSlots> findThreadSlots(const OMPDirective &Team,
                                           const clang::FunctionDecl &In) {
  const clang::Stmt *Body = In.getBody();
  const clang::VarDecl *Count = holderOf(Body, "omp_get_max_threads");
  const clang::VarDecl *Number = holderOf(&Team, "omp_get_thread_num");
  if (!Count || !Number ||
      Team.hasClausesOfKind<clang::OMPNumThreadsClause>() ||
      countUnder(Body, llvm::IsaPred<OMPDirective>) !=
          countUnder(&Team, llvm::IsaPred<OMPDirective>) ||
      findUnder(&Team, [&](const clang::Stmt *S) {
        return isa<clang::OMPLoopDirective>(S) &&
               findUnder(S, [&](const clang::Stmt *Inner) {
                 return calls(Inner, "omp_get_thread_num");
               });
      }))
    return std::nullopt;
  ThreadSlots Result{{},
                     Count->getInit()->IgnoreParenCasts(),
                     Number->getInit()->IgnoreParenCasts()};
  std::vector<const clang::Stmt *> Loops;
  descendInto(Body, [&](const clang::Stmt *S) {
    if (runsOverThreads(S, *Count))
      Loops.push_back(S);
    if (isa<clang::DeclStmt>(S))
      for (const clang::VarDecl *V : variablesOf(S))
        if (const auto *Array =
                In.getASTContext().getAsVariableArrayType(V->getType());
            Array && Array->getSizeExpr() &&
            namedVariable(Array->getSizeExpr()->IgnoreParenCasts()) == Count)
          Result.Arrays.push_back(V);
    return S != &Team;
  });
  unsigned Numbered = 0;
  for (const clang::VarDecl *Array : Result.Arrays) {
    const unsigned Own = elements(&Team, *Array, [&](const clang::Expr *E) {
      return namedVariable(E) == Number;
    });
    unsigned Known = Own + elements(Body, *Array, [](const clang::Expr *E) {
                       const auto *Literal = dyn_cast<clang::IntegerLiteral>(E);
                       return Literal && Literal->getValue().isZero();
                     });
    for (const clang::Stmt *L : Loops)
      Known += elements(L, *Array, [&](const clang::Expr *E) {
        return namedVariable(E) == steppedBy(L);
      });
    if (Own != mentions(&Team, *Array) || Known != mentions(Body, *Array))
      return std::nullopt;
    Numbered += Own;
  }
  if (Numbered != mentions(&Team, *Number) ||
      Result.Arrays.size() + Loops.size() != mentions(Body, *Count))
    return std::nullopt;
  return Result;
}

} // namespace looplift
