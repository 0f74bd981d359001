#include "HeapOrigins.h"
#include "Syntax/Library.h"
#include "Syntax/OpenMPSyntax.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

struct HeapOrigins::Query {
  llvm::DenseSet<std::pair<const clang::Decl *, unsigned>> Assumed;
  HeapOrigin Result;
};

HeapOrigins::HeapOrigins(const Usage &Uses, CallGraph &Calls,
                         const CrossTUInfo &Others, bool GivesBounds)
    : Uses(Uses), Calls(Calls), Others(Others), GivesBounds(GivesBounds) {
  for (const clang::FunctionDecl *F : Uses.AllFunctions)
    if (!F->isDependentContext())
      collect(*F);
}

/// Whether \p F only reads the pointer that \p P leads to, or makes it null, as
/// a function that frees it does.
static bool storesOnlyNull(const clang::FunctionDecl &F,
                           const clang::ParmVarDecl &P) {
  auto IsTarget = [&](const clang::Expr *E) {
    const auto *Star = dyn_cast<clang::UnaryOperator>(E->IgnoreParens());
    return Star && Star->getOpcode() == clang::UO_Deref &&
           namedVariable(Star->getSubExpr()->IgnoreParenImpCasts()) == &P;
  };
  bool DoesMore = F.isWeak() || isa<clang::CXXMethodDecl>(F);
  descendInto(F.getBody(), [&](const clang::Stmt *S) {
    const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(S);
    const auto *Store = dyn_cast<clang::BinaryOperator>(S);
    DoesMore |= isa<clang::DeclRefExpr>(S) && referencedVariable(S) == &P;
    if (Cast && Cast->getCastKind() == clang::CK_LValueToRValue)
      return !IsTarget(Cast->getSubExpr());
    return !Store || Store->getOpcode() != clang::BO_Assign ||
           !IsTarget(Store->getLHS()) ||
           !Store->getRHS()->IgnoreParenImpCasts()->isNullPointerConstant(
               F.getASTContext(), clang::Expr::NPC_ValueDependentIsNotNull);
  });
  return !DoesMore;
}

void HeapOrigins::noteCall(const clang::CallExpr &Call,
                           const clang::FunctionDecl &In) {
  const clang::FunctionDecl *F = Call.getDirectCallee();
  if (F && libraryRole(*F) == LibraryRole::Swap) {
    for (const unsigned I : {0U, 1U})
      if (const clang::VarDecl *V = namedVariable(Call.getArg(I))) {
        Values[V].push_back({Call.getArg(1 - I), &In});
        Understood.insert(Call.getArg(I)->IgnoreParens());
      }
  } else if (F && libraryName(*F) == "posix_memalign" && !F->getDefinition()) {
    const auto *Address =
        dyn_cast<clang::UnaryOperator>(Call.getArg(0)->IgnoreParenCasts());
    if (Address && Address->getOpcode() == clang::UO_AddrOf)
      Understood.insert(Address->getSubExpr()->IgnoreParens());
  } else if (F && F->getDefinition()) {
    for (const auto &[P, Argument] : llvm::zip(F->getDefinition()->parameters(),
                                               splitObject(Call).second)) {
      Values[P].push_back({Argument, &In});
      const auto *Address =
          dyn_cast<clang::UnaryOperator>(Argument->IgnoreParenCasts());
      if (Address && Address->getOpcode() == clang::UO_AddrOf &&
          storesOnlyNull(*F->getDefinition(), *P))
        Understood.insert(Address->getSubExpr()->IgnoreParens());
    }
  }
}

void HeapOrigins::collect(const clang::FunctionDecl &F) {
  auto Visit = [&](const clang::Stmt *S) {
    const auto *Binary = dyn_cast<clang::BinaryOperator>(S);
    const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(S);
    if (Binary && Binary->getOpcode() == clang::BO_Assign) {
      if (const clang::VarDecl *V = namedVariable(Binary->getLHS())) {
        Values[V].push_back({Binary->getRHS(), &F});
        Understood.insert(Binary->getLHS()->IgnoreParens());
      }
    } else if (Cast && Cast->getCastKind() == clang::CK_LValueToRValue) {
      Understood.insert(Cast->getSubExpr()->IgnoreParens());
    } else if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(S);
               Choice && Understood.contains(Choice)) {
      Understood.insert(Choice->getTrueExpr()->IgnoreParens());
      Understood.insert(Choice->getFalseExpr()->IgnoreParens());
    } else if (const auto *Return = dyn_cast<clang::ReturnStmt>(S)) {
      Values[&F].push_back({Return->getRetValue(), &F});
    } else if (const auto *Call = dyn_cast<clang::CallExpr>(S)) {
      noteCall(*Call, F);
    } else if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
               Ref && !Understood.contains(Ref) && !Ref->isNonOdrUse()) {
      if (const clang::VarDecl *V = namedVariable(Ref))
        Values[V].push_back({nullptr, &F});
    }
    return true;
  };
  if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&F))
    for (const clang::CXXCtorInitializer *Init : Constructor->inits())
      descendInto(Init->getInit(), Visit);
  descendInto(F.getBody(), Visit);
}

bool HeapOrigins::qualifies(const clang::Expr *E, bool IsOutside, Query &Q) {
  if (!E)
    return false;
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
    return Cast->getCastKind() == clang::CK_NullToPointer ||
           (llvm::is_contained(
                {clang::CK_BitCast, clang::CK_NoOp, clang::CK_LValueToRValue},
                Cast->getCastKind()) &&
            qualifies(Cast->getSubExpr(), IsOutside, Q));
  if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(E))
    return qualifies(Choice->getTrueExpr(), IsOutside, Q) &&
           qualifies(Choice->getFalseExpr(), IsOutside, Q);
  if (const clang::VarDecl *V = namedVariable(E))
    return qualifies(*V, IsOutside, Q);
  const clang::FunctionDecl *F = directCallee(E);
  if (!F || isa<clang::CXXMethodDecl>(F))
    return false;
  if (const clang::FunctionDecl *Own = F->getDefinition())
    return !Own->isWeak() && Values.contains(Own) &&
           qualifies(*Own, IsOutside, Q);
  return libraryRole(*F) != LibraryRole::None &&
         llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc"},
                            libraryName(*F));
}

bool HeapOrigins::qualifies(const clang::Decl &D, bool IsOutside, Query &Q) {
  const auto *V = dyn_cast<clang::VarDecl>(&D);
  const auto *Around = V ? llvm::dyn_cast_or_null<clang::FunctionDecl>(
                               V->getParentFunctionOrMethod())
                         : nullptr;
  IsOutside |= !Around || V->hasGlobalStorage() || Calls.hasRegion(*Around);
  if (!Q.Assumed.insert({&D, IsOutside}).second)
    return true;
  if (V && (!V->getType()->isPointerType() ||
            (V->hasGlobalStorage() &&
             (V->isExternallyVisible() || Uses.of(*V).Escapes))))
    return false;
  if (isa<clang::ParmVarDecl>(D)) {
    // Unless it has a region, a function launches kernels only for callers
    // that are translated.
    if (!Around || isa<clang::CXXMethodDecl>(Around) || Around->isMain() ||
        Uses.PointedTo.contains(Around->getCanonicalDecl()) ||
        Others.Called.contains(Calls.symbolOf(*Around)) || !Values.contains(V))
      return false;
    if (IsOutside && Around->isExternallyVisible()) {
      const clang::SourceManager &SM = D.getASTContext().getSourceManager();
      const clang::SourceLocation Body = Around->getBody()->getBeginLoc();
      if (!Body.isFileID() || !SM.isInMainFile(Body))
        return false;
      Q.Result.Unless.insert({"", SM.getFileOffset(Body)});
    }
  } else if (V && V->getAnyInitializer() &&
             !qualifies(V->getAnyInitializer(), IsOutside, Q)) {
    return false;
  }
  return llvm::all_of(Values.lookup(&D), [&](const Given &Each) {
    return qualifies(Each.Value, IsOutside, Q);
  });
}

std::optional<HeapOrigin> HeapOrigins::of(const clang::VarDecl &Pointer) {
  const auto [Found, IsNew] = Known.try_emplace(Pointer.getCanonicalDecl());
  if (Query Q{{}, {.GivesBounds = GivesBounds}};
      IsNew && qualifies(*Pointer.getCanonicalDecl(), false, Q))
    Found->second = std::move(Q.Result);
  return Found->second;
}

} // namespace looplift
