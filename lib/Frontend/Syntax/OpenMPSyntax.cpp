#include "OpenMPSyntax.h"
#include "Library.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprOpenMP.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

const clang::Stmt *statementOf(const OMPDirective &D) {
  return D.isStandaloneDirective() ? nullptr : D.getRawStmt();
}

void descendInto(const clang::Stmt *S,
                 llvm::function_ref<bool(const clang::Stmt *)> Visit) {
  if (!S || !Visit(S))
    return;
  if (const auto *D = dyn_cast<OMPDirective>(S))
    descendInto(statementOf(*D), Visit);
  else
    for (const clang::Stmt *Child : S->children())
      descendInto(Child, Visit);
}

const clang::Stmt *
findUnder(const clang::Stmt *S,
          llvm::function_ref<bool(const clang::Stmt *)> Test) {
  const clang::Stmt *Found = nullptr;
  descendInto(S, [&](const clang::Stmt *Inner) {
    if (!Found && Test(Inner))
      Found = Inner;
    return !Found;
  });
  return Found;
}

const clang::VarDecl *steppedBy(const clang::Stmt *Loop) {
  if (const auto *Range = dyn_cast<clang::CXXForRangeStmt>(Loop))
    return Range->getLoopVariable();
  const auto *For = dyn_cast<clang::ForStmt>(Loop);
  const clang::Stmt *Step = For ? findUnder(For->getInc(), targetOf) : nullptr;
  return Step ? RootOf(targetOf(Step)).Var : nullptr;
}

const clang::Expr *targetOf(const clang::Stmt *S) {
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(S))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Call = dyn_cast<clang::CXXOperatorCallExpr>(S);
  return Call && (Call->isAssignmentOp() ||
                  Call->getOperator() == clang::OO_PlusPlus ||
                  Call->getOperator() == clang::OO_MinusMinus)
             ? Call->getArg(0)
             : nullptr;
}

RootOf::RootOf(const clang::Expr *Lvalue) {
  for (const clang::Expr *E = Lvalue; E && !Var;) {
    E = E->IgnoreParenImpCasts();
    Var = namedVariable(E);
    if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(E))
      E = Element->getBase();
    else if (const auto *Section = dyn_cast<clang::ArraySectionExpr>(E))
      E = Section->getBase();
    else if (const auto *Member = dyn_cast<clang::MemberExpr>(E))
      E = Member->getBase();
    else if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E))
      E = Unary->getSubExpr();
    else
      break;
    IsBehindPointer |= E->IgnoreParenImpCasts()->getType()->isPointerType();
  }
  IsBehindPointer |= Var && Var->getType()->isReferenceType();
}

bool names(const clang::Stmt *Code, const clang::VarDecl &V) {
  return findUnder(Code, [&](const clang::Stmt *S) {
    return referencedVariable(S) == V.getCanonicalDecl();
  });
}

bool assigns(const clang::Stmt *Code, const clang::VarDecl &V) {
  auto IsOwn = [&](const clang::Expr *E) {
    const RootOf Root(E);
    return Root.Var == V.getCanonicalDecl() &&
           (!Root.IsBehindPointer || V.getType()->isReferenceType());
  };
  return findUnder(Code, [&](const clang::Stmt *S) {
    // A called function may assign what it is given an address of.
    if (const auto *Call = dyn_cast<clang::CallExpr>(S))
      return llvm::any_of(Call->arguments(), [&](const clang::Expr *E) {
        const auto *Address = dyn_cast<clang::UnaryOperator>(E);
        if (Address && Address->getOpcode() == clang::UO_AddrOf)
          return IsOwn(Address->getSubExpr());
        return (E->isGLValue()
                    ? !E->getType().isConstQualified()
                    : E->IgnoreImpCasts()->getType()->isArrayType()) &&
               IsOwn(E);
      });
    return targetOf(S) && IsOwn(targetOf(S));
  });
}

std::vector<const clang::VarDecl *> listedIn(const OMPDirective &D,
                                             llvm::omp::Clause Kind) {
  std::vector<const clang::VarDecl *> Result;
  for (const clang::OMPClause *C : D.clauses())
    if (C->getClauseKind() == Kind && !C->isImplicit())
      for (const clang::Stmt *Item : C->children())
        if (const clang::VarDecl *V = RootOf(llvm::cast<clang::Expr>(Item)).Var;
            V && !isa<clang::OMPCapturedExprDecl>(V))
          Result.push_back(V);
  return Result;
}

/// Completes "it ...", for what \p S itself does.
static Remark tieToThreads(const clang::Stmt *S) {
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
  if (!Ref)
    return {};
  const Remark Quoted = quote(Ref->getDecl()->getNameAsString());
  if (const auto *V = dyn_cast<clang::VarDecl>(Ref->getDecl()))
    return V->hasAttr<clang::OMPThreadPrivateDeclAttr>() || V->getTLSKind()
               ? "uses the threadprivate variable " + Quoted
               : "";
  const auto *F = dyn_cast<clang::FunctionDecl>(Ref->getDecl());
  const llvm::StringRef Name = F ? libraryName(*F) : "";
  if ((Name.starts_with("omp_") && Name.ends_with("_lock")) ||
      Name.starts_with("pthread_mutex_"))
    return "takes a lock, with " + Quoted;
  return Name.starts_with("omp_") && !Name.starts_with("omp_get_wti") &&
                 Name != "omp_get_max_threads"
             ? "depends on thread numbers, through " + Quoted
             : "";
}

static Remark tieUnder(const clang::Stmt *S,
                       llvm::DenseSet<const clang::FunctionDecl *> &Searched) {
  Remark What = tieToThreads(S);
  const clang::FunctionDecl *F = directCallee(S);
  if (F && F->hasBody() && !isLibraryCode(*F) && Searched.insert(F).second)
    findUnder(F->getBody(), [&](const clang::Stmt *Inner) {
      What = tieUnder(Inner, Searched);
      return !What.empty();
    });
  return What;
}

std::optional<Reason> whyTiedToThreads(const clang::Stmt *Code,
                                       const ParsedFile &File,
                                       const clang::Expr *But) {
  llvm::DenseSet<const clang::FunctionDecl *> Searched;
  Remark What;
  const clang::Stmt *At = nullptr;
  descendInto(Code, [&](const clang::Stmt *S) {
    if (At || S == But)
      return false;
    What = tieUnder(S, Searched);
    At = What.empty() ? nullptr : S;
    return true;
  });
  if (!At)
    return std::nullopt;
  return Reason{"it " + What,
                {{File.Tokens.offset(At->getBeginLoc()), "that happens here"}}};
}

static bool hasOwnCopy(const OMPDirective &D, const clang::VarDecl &V) {
  return llvm::is_contained(listedIn(D, llvm::omp::OMPC_private), &V) ||
         (isa<clang::OMPLoopDirective>(D) && steppedBy(statementOf(D)) == &V);
}

bool isReadPast(const clang::VarDecl &V, const OMPDirective &Construct,
                const clang::FunctionDecl &In, const ParsedFile &File,
                const Usage &Uses) {
  auto TextOf = [&](const clang::Stmt *S) {
    const auto Range = File.tokensOf(S);
    return Range ? File.Tokens.text(Range->first, Range->second) : Span{};
  };
  const Span Own = TextOf(&Construct);
  std::vector<Span> Copies{Own};
  bool MayRepeat = V.hasGlobalStorage();
  for (const clang::FunctionDecl *F : Uses.Functions)
    if (F == &In || V.hasGlobalStorage())
      descendInto(F->getBody(), [&](const clang::Stmt *S) {
        const auto *D = dyn_cast<OMPDirective>(S);
        if (D && hasOwnCopy(*D, V) && !TextOf(S).covers(Own))
          Copies.push_back(TextOf(S));
        MayRepeat |=
            isa<clang::LabelStmt>(S) ||
            (isLoop(S) && TextOf(S).covers(Own) && TextOf(S) != Own &&
             TextOf(S).Begin < File.Tokens.offset(Construct.getBeginLoc()) &&
             File.Tokens.offset(V.getLocation()) < TextOf(S).Begin);
        return true;
      });
  auto IsOutside = [&](unsigned At) {
    return llvm::none_of(Copies,
                         [&](Span S) { return S.covers({At, At + 1}); });
  };
  const VariableUsage &U = Uses.of(V);
  const bool HadValue = V.hasInit() || !V.isLocalVarDecl() ||
                        V.isStaticLocal() ||
                        llvm::any_of(U.Writes, [&](unsigned At) {
                          return IsOutside(At) && (MayRepeat || At < Own.Begin);
                        });
  return HadValue && llvm::any_of(U.Reads, [&](unsigned At) {
           // Code that has its address may read it at any time.
           return IsOutside(At) &&
                  (MayRepeat || At >= Own.End || U.Escapes || U.IsCaptured) &&
                  (U.Escapes || !U.isReassigned(Own, At));
         });
}

} // namespace looplift
