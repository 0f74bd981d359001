#include "looplift/Analysis/Liveness.h"
#include "MustWrite.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

Liveness::Liveness(const Region &R, Solver &S)
    : R(R), Sets(S), HasLabels(findIn<Effect>(
                         *R.Body, [](const Effect &E) { return E.IsLabel; })) {}

Liveness::Use Liveness::structuralUse(const Variable &V, const Stmt &S) {
  Use Result;
  if (const Access *A = S.as<Access>()) {
    if (A->At.Var != &V || A->At.isElement() != (V.Is == Variable::Kind::Array))
      return Result;
    Result.Reader = A->IsWrite ? nullptr : &S;
    Result.Overwrites = A->IsWrite && A->At.isVariable() && A->At.isWhole();
    return Result;
  }
  if (const Declaration *D = S.as<Declaration>())
    Result.Overwrites = D->Var == &V;
  const Effect *E = S.as<Effect>();
  Result.MayJump = S.as<Jump>() || (E && E->MayThrow);
  // Assigned holds on the way through; Overwrites on every way out.
  bool Assigned = false;
  unsigned Arms = 0;
  for (const auto &Child : S.Children) {
    const Use Part = structuralUse(V, *Child);
    if (!Assigned && !Result.Reader)
      Result.Reader = Part.Reader;
    const bool AlwaysRuns = S.as<Block>() || Child == S.Children.front();
    if (AlwaysRuns) {
      Result.Overwrites |= Part.Overwrites && !Result.MayJump;
      Assigned |= Part.Overwrites;
    } else if (S.as<Branch>() && Part.Overwrites) {
      ++Arms;
    }
    Result.MayJump |= Part.MayJump;
  }
  Result.Overwrites |= Arms == 2;
  if (Result.MayJump && !S.Children.empty())
    Result.MayJump = findIn(S, [&](const Stmt &Inner) {
      return jumpsOutOf(Inner, S) ||
             (Inner.as<Effect>() && Inner.as<Effect>()->MayThrow);
    });
  return Result;
}

Liveness::Use Liveness::use(const Variable &V, const Stmt &S) {
  if (const auto Found = Known.find({&V, &S}); Found != Known.end())
    return Found->second;
  Use Result = structuralUse(V, S);
  const bool Writes = findIn<Access>(
      S, [&](const Access &A) { return A.IsWrite && A.At.Var == &V; });
  if (Result.Reader && Writes && !HasLabels)
    Sets.attempt([&] {
      Model M(Sets, S);
      const Stmt *Reader = MustWrite::ofValue(M, V).exposedRead(S);
      // A assumption could not be tested from here.
      if (Reader || M.assumptions().empty() || S.Parent->as<Loop>())
        Result.Reader = Reader;
    });
  return Known[{&V, &S}] = Result;
}

bool Liveness::isLive(const Variable &V, const Stmt &After) {
  if ((V.IsExposed || V.IsGlobal) && !V.IsScratch)
    return true;
  const bool LiveOut = V.IsLiveOut && !V.IsScratch;
  if (HasLabels)
    return LiveOut || findIn(*R.Body, [&](const Stmt &S) {
             const Access *A = S.as<Access>();
             return A && !A->IsWrite && A->At.Var == &V && !After.contains(S);
           });
  bool MayJump = false;
  for (const Stmt *S = &After; S->Parent; S = S->Parent) {
    if (S == V.Scope)
      return false;
    const Stmt &Parent = *S->Parent;
    for (const auto &Sibling : Parent.Children) {
      const bool Follows = Parent.as<Loop>()
                               ? Sibling.get() != &Parent.init()
                               : Parent.as<Block>() && Sibling->Id > S->Id;
      if (!Follows)
        continue;
      const Use Next = use(V, *Sibling);
      if (Next.Reader)
        return true;
      if (Next.Overwrites && !MayJump && Parent.as<Block>())
        return false;
      MayJump |= Next.MayJump;
    }
  }
  return LiveOut || (R.MayRepeat && structuralUse(V, *R.Body).Reader);
}

} // namespace looplift
