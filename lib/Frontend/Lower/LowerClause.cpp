// The clauses of our pragmas.
#include "Lowering.h"
#include "OpenMP/Conversion.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

Variable *Lowering::clauseVariable(const Pragma &P, const Clause &C) {
  const clang::Expr *E = P.Operands[C.Operand];
  const bool NeedsArray =
      C.Is == Clause::Kind::Scratch || C.Is == Clause::Kind::Extent;
  const clang::VarDecl *D = namedVariable(E);
  Place Named;
  if (D) {
    Named = {&variable(*D)};
  } else if (E->isGLValue() && isPure(E)) {
    Stmt Effects;
    const llvm::SaveAndRestore Elsewhere(Current, &Effects);
    Named = place(E);
    MemberRefs.clear();
  }
  if (!Named.isVariable() || !Named.isWhole()) {
    File.error(E->getExprLoc(),
               "expected the name of a variable in '" + C.Name + "'");
    return nullptr;
  }
  if (const std::optional<Container> Holder = containerOf(E->getType());
      Holder && (NeedsArray || Holder->IsEmbedded))
    Named = storage(Named, *Holder);
  Variable &V = Result.variables()[Named.Var->Id];
  if (C.Is == Clause::Kind::Scratch && V.IsObject)
    return &V;
  if (NeedsArray && V.Is == Variable::Kind::Scalar) {
    File.error(E->getExprLoc(), "'" + File.spell(E) + "' in '" + C.Name +
                                    "' is not an array or a pointer");
    return nullptr;
  }
  if (C.Is == Clause::Kind::Reduction && !E->getType()->isRealType() &&
      !(V.Is == Variable::Kind::Scalar && V.Type.IsComplex)) {
    File.error(E->getExprLoc(),
               "'" + File.spell(E) + "' in 'reduction' is not a number");
    return nullptr;
  }
  return &V;
}

void Lowering::pin(const Pragma &P, const Clause &C, LaunchClauses &Pinned) {
  const clang::Expr *E = P.Operands[C.Operand];
  const bool IsCollapse = C.Is == Clause::Kind::Collapse;
  const int64_t Number =
      constant(E).value_or(IsCollapse ? 0 : 1).constantTerm();
  if (!E->getType()->isIntegerType() || !isPure(E) || Number < 1 ||
      Number > std::numeric_limits<int>::max())
    File.error(E->getExprLoc(), "'" + C.Name + "' needs a positive integer" +
                                    (IsCollapse ? " constant" : ""));
  else if (IsCollapse)
    Pinned.Collapse = Number;
  else
    (C.Is == Clause::Kind::Teams ? Pinned.Teams : Pinned.Threads) = C.Text;
}

void Lowering::regionClauses(const Pragma &P) {
  if (&P != Site.Marker) {
    if (!P.Clauses.empty() || !P.Name.empty())
      File.error(P.Loc, "this region is part of the one around it, so its "
                        "clauses belong there");
    return;
  }
  if (!P.Name.empty())
    Result.Name = P.Name;
  for (const Clause &C : P.Clauses) {
    if (C.Is >= Clause::Kind::Collapse) {
      pin(P, C, Result.Pinned);
      continue;
    }
    Variable *V = clauseVariable(P, C);
    if (!V)
      continue;
    if (C.Is == Clause::Kind::Scratch) {
      V->IsScratch = true;
      // Kernels in other files may be all that uses an object's containers.
      Declaration Held;
      if (V->IsObject)
        findOwned({V}, P.Operands[C.Operand]->getType(), Held);
      continue;
    }
    auto Bound = [&](const clang::Expr *E) {
      Stmt Effects;
      const llvm::SaveAndRestore Elsewhere(Current, &Effects);
      Expr Number = Expr::unknown();
      if (E->getType()->isIntegerType() && isPure(E))
        Number = withoutAssumptions(value(E).Integer);
      else
        File.error(E->getExprLoc(), "the bounds in 'extent' must be integers, "
                                    "without side effects");
      MemberRefs.clear();
      if (Number.hasUnknown() ||
          Number.anySymbol([](const Symbol &S) { return S.Var->IsTemporary; }))
        return Expr::opaque("(long)(" + File.spell(E) + ")", {});
      return Number;
    };
    const Expr First = Bound(P.Operands[C.Operand + 1]);
    const Interval Stated{First, First + Bound(P.Operands[C.Operand + 2]) - 1};
    V->HasExtent = V->Bounds != Stated;
    V->Bounds = Stated;
  }
}

void Lowering::directiveClauses(const clang::Stmt *Loop, LoopPragma &Into) {
  const std::optional<unsigned> First =
      File.Tokens.indexOf(Loop->getBeginLoc());
  if (!First || !File.Converted)
    return;
  if (const auto Left = File.Converted->Left.find(*First);
      Left != File.Converted->Left.end())
    Into.Left = Left->second;
  const auto Found = File.Converted->Claims.find(*First);
  if (Found == File.Converted->Claims.end())
    return;
  const Claim &Own = Found->second;
  Into.Is = LoopPragma::Kind::Parallel;
  Into.At = Own.At;
  Into.OpenMP = Own.Loop;
  Into.Pinned.Collapse = Own.Collapse;
  llvm::DenseSet<const clang::Decl *> Seen;
  anyUnder(Loop, [&](const clang::Stmt *S) {
    if (const auto *Decls = llvm::dyn_cast<clang::DeclStmt>(S))
      Seen.insert(Decls->decl_begin(), Decls->decl_end());
    const auto *Ref = llvm::dyn_cast<clang::DeclRefExpr>(S);
    const clang::VarDecl *D = Ref ? namedVariable(Ref) : nullptr;
    if (!D || !D->getIdentifier() || boundTo(*D) || !Seen.insert(D).second)
      return false;
    if (llvm::is_contained(Own.Private, D->getName()))
      Into.Private.push_back(&variable(*D));
    for (const auto &[Op, Name] : Own.Reductions)
      if (Name == D->getName())
        Into.Reductions.push_back({Op, &variable(*D)});
    return false;
  });
}

LoopPragma Lowering::loopClauses(const clang::Stmt *Loop) {
  LoopPragma Marked;
  for (const Pragma *P : File.Marks.lookup(Loop)) {
    if (P->Is != Pragma::Kind::Parallel && P->Is != Pragma::Kind::Serial)
      continue;
    Marked.Is = P->Is == Pragma::Kind::Parallel ? LoopPragma::Kind::Parallel
                                                : LoopPragma::Kind::Serial;
    Marked.At = File.Tokens.offset(P->Loc);
    for (const Clause &C : P->Clauses) {
      if (C.Is >= Clause::Kind::Collapse) {
        pin(*P, C, Marked.Pinned);
        continue;
      }
      const Variable *V = clauseVariable(*P, C);
      if (!V)
        continue;
      if (llvm::is_contained(Marked.Private, V) ||
          llvm::any_of(Marked.Reductions,
                       [&](const ReductionClause &R) { return R.Var == V; }))
        File.error(P->Operands[C.Operand]->getExprLoc(),
                   "'" + V->Name + "' is already named in a clause");
      else if (C.Is == Clause::Kind::Private)
        Marked.Private.push_back(V);
      else
        Marked.Reductions.push_back({C.Op, V});
    }
  }
  if (Marked.Is == LoopPragma::Kind::None)
    directiveClauses(Loop, Marked);
  return Marked;
}

} // namespace looplift
