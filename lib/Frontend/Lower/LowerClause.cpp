// The clauses of our pragmas.
#include "Lowering.h"
#include "OpenMP/Conversion.h"

namespace looplift::lowering {

void aside(Context &Cx, llvm::function_ref<void()> Lower) {
  Stmt Effects;
  Cx.Code.inside(Effects, Lower);
  Cx.Refs.clear();
}

static Variable *clauseVariable(Context &Cx, const Pragma &P, const Clause &C) {
  const clang::Expr *E = P.Operands[C.Operand];
  const bool NeedsArray =
      C.Is == Clause::Kind::Scratch || C.Is == Clause::Kind::Extent;
  const VarDecl *D = namedVariable(E);
  Place Named;
  if (D)
    Named = {&variable(Cx, *D)};
  else if (E->isGLValue() && isPure(E))
    aside(Cx, [&] { Named = place(Cx, E); });
  auto Refuse = [&](const llvm::Twine &Message) -> Variable * {
    Cx.File.error(E->getExprLoc(), Message);
    return nullptr;
  };
  if (!isWholeVariable(Named))
    return Refuse("expected the name of a variable in '" + C.Name + "'");
  if (const std::optional<Container> Holder = containerOf(E->getType());
      Holder && (NeedsArray || Holder->IsEmbedded))
    Named = storage(Cx, Named, *Holder);
  Variable &V = Cx.Vars.edit(*Named.Var);
  if (C.Is == Clause::Kind::Scratch && V.IsObject)
    return &V;
  const std::string Subject = "'" + Cx.File.spell(E) + "' in '";
  if (NeedsArray && V.Is == Variable::Kind::Scalar)
    return Refuse(Subject + C.Name + "' is not an array or a pointer");
  if (C.Is == Clause::Kind::Reduction && !E->getType()->isRealType() &&
      !(V.Is == Variable::Kind::Scalar && V.Type.IsComplex))
    return Refuse(Subject + "reduction' is not a number");
  return &V;
}

static void pinClause(Context &Cx, const Pragma &P, const Clause &C,
                      LaunchClauses &Pinned) {
  const clang::Expr *E = P.Operands[C.Operand];
  const bool IsCollapse = C.Is == Clause::Kind::Collapse;
  const int64_t Number =
      constant(Cx, E).value_or(IsCollapse ? 0 : 1).constantTerm();
  if (!E->getType()->isIntegerType() || !isPure(E) || Number < 1 ||
      Number > std::numeric_limits<int>::max())
    Cx.File.error(E->getExprLoc(), "'" + C.Name + "' needs a positive integer" +
                                       (IsCollapse ? " constant" : ""));
  else if (IsCollapse)
    Pinned.Collapse = Number;
  else
    (C.Is == Clause::Kind::Teams ? Pinned.Teams : Pinned.Threads) = C.Text;
}

void regionClauses(Context &Cx, const Pragma &P) {
  if (&P != Cx.Site.Marker) {
    if (!P.Clauses.empty() || !P.Name.empty())
      Cx.File.error(P.Loc, "this region is part of the one around it, so its "
                           "clauses belong there");
    return;
  }
  if (!P.Name.empty())
    Cx.Result.Name = P.Name;
  for (const Clause &C : P.Clauses) {
    if (C.Is >= Clause::Kind::Collapse) {
      pinClause(Cx, P, C, Cx.Result.Pinned);
      continue;
    }
    Variable *V = clauseVariable(Cx, P, C);
    if (!V)
      continue;
    if (C.Is == Clause::Kind::Scratch) {
      V->IsScratch = true;
      // Kernels in other files may be all that uses an object's containers.
      Declaration Held;
      if (V->IsObject)
        findOwned(Cx, {V}, P.Operands[C.Operand]->getType(), Held);
      continue;
    }
    auto Bound = [&](const clang::Expr *E) {
      Expr Number = Expr::unknown();
      if (E->getType()->isIntegerType() && isPure(E))
        aside(Cx, [&] { Number = withoutAssumptions(value(Cx, E).Integer); });
      else
        Cx.File.error(E->getExprLoc(),
                      "the bounds in 'extent' must be integers, "
                      "without side effects");
      if (Number.hasUnknown() ||
          Number.anySymbol([](const Symbol &S) { return S.Var->IsTemporary; }))
        return Expr::opaque("(long)(" + Cx.File.spell(E) + ")", {});
      return Number;
    };
    const Expr First = Bound(P.Operands[C.Operand + 1]);
    const Interval Stated{First, First + Bound(P.Operands[C.Operand + 2]) - 1};
    V->HasExtent = V->Bounds != Stated;
    V->Bounds = Stated;
  }
}

static void directiveClauses(Context &Cx, const clang::Stmt *Loop,
                             LoopPragma &Into) {
  const std::optional<unsigned> First = Cx.Tokens.indexOf(Loop->getBeginLoc());
  if (!First || !Cx.File.Converted)
    return;
  if (const auto Left = Cx.File.Converted->Left.find(*First);
      Left != Cx.File.Converted->Left.end())
    Into.Left = Left->second;
  const auto Found = Cx.File.Converted->Claims.find(*First);
  if (Found == Cx.File.Converted->Claims.end())
    return;
  const Claim &Own = Found->second;
  Into.Is = LoopPragma::Kind::Parallel;
  Into.At = Own.At;
  Into.OpenMP = Own.Loop;
  Into.Pinned.Collapse = Own.Collapse;
  llvm::DenseSet<const Decl *> Seen;
  forEachUnder(Loop, [&](const clang::Stmt *S) {
    Seen.insert(declsOf(S).begin(), declsOf(S).end());
    const VarDecl *D = referencedVariable(S);
    if (!D || !D->getIdentifier() || Cx.Stack.boundTo(*D) ||
        !Seen.insert(D).second)
      return;
    if (llvm::is_contained(Own.Private, D->getName()))
      Into.Private.push_back(&variable(Cx, *D));
    for (const auto &[Op, Name] : Own.Reductions)
      if (Name == D->getName())
        Into.Reductions.push_back({Op, &variable(Cx, *D)});
  });
}

LoopPragma loopClauses(Context &Cx, const clang::Stmt *Loop) {
  LoopPragma Marked;
  for (const Pragma *P : Cx.File.Marks.lookup(Loop)) {
    if (P->Is != Pragma::Kind::Parallel && P->Is != Pragma::Kind::Serial)
      continue;
    Marked.Is = P->Is == Pragma::Kind::Parallel ? LoopPragma::Kind::Parallel
                                                : LoopPragma::Kind::Serial;
    Marked.At = Cx.Tokens.offset(P->Loc);
    for (const Clause &C : P->Clauses) {
      if (C.Is >= Clause::Kind::Collapse) {
        pinClause(Cx, *P, C, Marked.Pinned);
        continue;
      }
      const Variable *V = clauseVariable(Cx, *P, C);
      if (!V)
        continue;
      if (llvm::is_contained(Marked.Private, V) ||
          llvm::any_of(Marked.Reductions,
                       [&](const ReductionClause &R) { return R.Var == V; }))
        Cx.File.error(P->Operands[C.Operand]->getExprLoc(),
                      "'" + V->Name + "' is already named in a clause");
      else if (C.Is == Clause::Kind::Private)
        Marked.Private.push_back(V);
      else
        Marked.Reductions.push_back({C.Op, V});
    }
  }
  if (Marked.Is == LoopPragma::Kind::None)
    directiveClauses(Cx, Loop, Marked);
  return Marked;
}

} // namespace looplift::lowering
