// What a data region tests before it starts.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static bool canEvaluateFirst(Draft &D, const Expr &E) {
  if (E.hasUnknown())
    return D.fail(nullptr, "a condition on its sizes is too large to test");
  return !E.anySymbol([&](const Symbol &Sym) {
    if (D.Run.contains(Sym.DefinedAt))
      return !D.fail(Sym.DefinedAt, quote(Sym.Var->Name) + " changes in it");
    if (!D.Index.isVisible(*Sym.Var, *D.Run.First))
      return !D.fail(nullptr, "its bounds cannot be named outside it");
    return false;
  });
}

bool canEvaluateFirst(Draft &D, const Piece &P) {
  return P.allOf([&](const Expr &E) { return canEvaluateFirst(D, E); });
}

static bool separateArrays(Draft &D, const Kernel &K) {
  for (const AliasPair &Pair : K.Facts.Aliases)
    if (Pair.Written->Rows && Pair.Other->Rows &&
        &Pair.Written->table() != &Pair.Other->table() &&
        D.Pointers.mayMeet(Pair.Written->table(), Pair.Other->table(),
                           K.loop()))
      return D.fail(&K.loop(), quote(Pair.Written->table().Name) + " and " +
                                   quote(Pair.Other->table().Name) +
                                   " may become one array");
  for (const AliasPair &Pair : K.Facts.Aliases)
    for (const auto &[A, B] :
         D.Pointers.of(*Pair.Written, *Pair.Other, K.loop())) {
      // Rows are tested as they are listed.
      if (!D.Result.section(A) || !D.Result.section(B))
        continue;
      if (A != B && mayOverlap(*A, *B))
        D.separate(*A, *B, Pair.MayBeSame);
      else if (A == B && Pair.MayBeSame.isFalse())
        return D.fail(&K.loop(), quote(Pair.Written->Name) + " and " +
                                     quote(Pair.Other->Name) +
                                     " may become one array");
      else if (A == B)
        require(D.Requires, Pair.MayBeSame);
    }
  return true;
}

/// Kernels get scalars by value, and the analyses take them to change only by
/// name. So no pointer or reference that is written through may lead to one.
static void separateScalars(Draft &D) {
  std::map<const Variable *, bool, ById> Scalars;
  std::set<const Variable *, ById> HostWritten;
  std::set<const Variable *, ById> KernelWritten;
  forEach<Access>(D.Run, [&](const Stmt &At, const Access &A) {
    const Variable *V = A.At.Var;
    if (!V || V->Rows || V->IsObject || !D.Index.isVisible(*V, *D.Run.First))
      return;
    if (A.IsWrite && llvm::any_of(D.Kernels, [&](const Kernel &K) {
          return K.loop().contains(At);
        }))
      KernelWritten.insert(V);
    if (V->Is == Variable::Kind::Scalar && V->IsExposed && !V->IsConstant &&
        !V->isInLibraryClass())
      Scalars[V] |= A.IsWrite;
    else if (A.IsWrite && A.At.isElement() &&
             V->Is == Variable::Kind::Pointer && V->RowShape.empty() &&
             !V->IsOwnObject && !D.Result.section(V) && !D.Pointers.moves(*V))
      HostWritten.insert(V);
  });
  const bool HostWrites = findIn(D.Run, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    return (At.as<Effect>() && At.as<Effect>()->IsOpaque) ||
           (A && A->IsWrite && !A->At.isVariable() &&
            llvm::none_of(D.Kernels, [&](const Kernel &K) {
              return K.loop().contains(At);
            }));
  });
  for (const auto &[V, IsWritten] : Scalars) {
    const bool MayBeElement = V->IsReference || V->MayBeInElement ||
                              V->Type.Is == ValueType::Kind::Other;
    for (const Section &Part : D.Result.Sections) {
      const Variable &Array = *Part.Array;
      // A plain variable is a single element.
      auto IsLong = [&](const Piece &P) {
        return D.S.implies(P.When, atLeast(P.Touched.length(), 2));
      };
      const bool CanReach =
          Array.Within && Array.Within->IsEmbedded &&
                  &Array.root() == &V->root()
              ? false
          : V->IsReference ||
                  (V->MayBeInElement && V->Within &&
                   !(V->Within->Owner->Is == Variable::Kind::Array &&
                     V->root().IsObject && !V->Within->Owner->MayBeInElement))
              ? Array.Is == Variable::Kind::Pointer || Array.IsExposed
              : !Array.IsOwnObject && !Array.IsRestrict;
      if (CanReach && (IsWritten || Part.IsWritten || HostWrites) &&
          V->Type.mayAlias(Array.Type) &&
          (MayBeElement ||
           (Array.Type.Bits == V->Type.Bits && Array.RowShape.empty() &&
            !llvm::all_of(Part.Mapped.Pieces, IsLong))))
        D.separate(*V, Array, 0);
    }
    for (const Variable *Pointer : HostWritten)
      if (V->Type.isIntegral() && !V->IsReference &&
          V->Type.mayAlias(Pointer->Type))
        D.separate(*V, *Pointer, 0);
    for (const auto &[Other, OtherIsWritten] : Scalars)
      // Members are read anew for each launch.
      if (V != Other &&
          (V->Within || Other->Within
               ? KernelWritten.contains(V) && mayBeSame(*V, *Other)
               : V->IsReference && (IsWritten || OtherIsWritten) &&
                     V->Type.mayAlias(Other->Type)))
        D.separate(*V, *Other, 0);
  }
}

/// Origins takes pointer variables to change only by name.
static void separatePointers(Draft &D) {
  std::map<const Variable *, bool, ById> Used;
  forEach<Access>(D.Run, [&](const Stmt &, const Access &A) {
    const Variable *V = A.At.Var;
    if (V && V->Is == Variable::Kind::Pointer && V->IsExposed &&
        !V->IsRebound && !V->Rows && D.Index.isVisible(*V, *D.Run.First))
      Used[V] |= A.IsWrite && A.At.isVariable();
  });
  for (const auto &[A, WritesA] : Used)
    for (const auto &[B, WritesB] : Used)
      if (A->Id < B->Id && (WritesA || WritesB) && mayBeSame(*A, *B))
        D.Result.Distinct.emplace_back(A, B);
}

static void settleBounds(Draft &D, const Expr &Given) {
  for (Section &Part : D.Result.Sections) {
    Footprint Simpler;
    for (Piece P : Part.Mapped.Pieces) {
      P.When = D.S.simplify(P.When, Given);
      P.Touched = {D.S.reduce(P.Touched.First, both(Given, P.When)),
                   D.S.reduce(P.Touched.Last, both(Given, P.When))};
      Simpler.add(P, D.S, Given);
    }
    Part.Mapped.Pieces = Simpler.Pieces;
    const Piece &Only = Simpler.Pieces.front();
    if (Simpler.Pieces.size() == 1 && Only.When.isTrue() && !Part.Doubt &&
        D.Index.isStableIn(Only.Touched.First, D.Run) &&
        D.Index.isStableIn(Only.Touched.Last, D.Run) &&
        toC(Only.Touched.First).size() + toC(Only.Touched.length()).size() <=
            48)
      Part.Bounds = Only.Touched;
  }
}

/// The condition that the sizes which multiply in the bounds of \p Kernels are
/// not tiny.
static Expr realisticSizes(llvm::ArrayRef<Kernel> Kernels) {
  Expr Result = 1;
  for (const Kernel &K : Kernels.take_front(8))
    for (const Stmt *L : K.Nest) {
      const Expr Limit = withoutAssumptions(L->counting()->Limit);
      for (const Term &T : Limit.terms())
        for (const AtomRef &Size : T.Factors)
          if (Size->Sym && T.Coefficient > 0 && T.Factors.size() > 1)
            Result = both(Result, atLeast(Expr(Size), 2));
    }
  return Result;
}

/// The tests around \p At that can be made when the run starts.
static Expr whenReached(const Draft &D, const Stmt &At) {
  Expr Tests = 1;
  for (const Stmt *Up = &At; D.Run.contains(Up->Parent); Up = Up->Parent)
    if (const Branch *B = Up->Parent->as<Branch>();
        B && withoutAssumptions(B->Condition) == B->Condition &&
        D.Index.isStableIn(B->Condition, D.Run) &&
        !B->Condition.anySymbol(
            [&](const Symbol &Sym) { return D.Run.contains(Sym.DefinedAt); }))
      Tests =
          both(Tests, Up == &Up->Parent->thenBranch() ? B->Condition
                                                      : negation(B->Condition));
  return Tests;
}

bool findGuard(Draft &D) {
  for (const Kernel &K : D.Kernels) {
    for (const Expr &Condition : K.Facts.Requires)
      require(D.Requires,
              either(negation(whenReached(D, K.loop())), Condition));
    if (!separateArrays(D, K))
      return false;
    // The host works out how many iterations there are, from its own memory.
    for (const Stmt *L : K.Nest) {
      const InductionInfo &C = *L->counting();
      for (const Expr &Bound : {C.Start, C.Limit, C.Stride, K.Facts.LaunchIf})
        if (Bound.anySymbol([&](const Symbol &Sym) {
              return Sym.Var->LoadedFrom && D.Run.contains(Sym.DefinedAt) &&
                     !D.fail(Sym.DefinedAt,
                             quote(Sym.Var->Name) + " changes in it");
            }))
          return false;
    }
  }
  separateScalars(D);
  separatePointers(D);
  // A data manager tests what the region assumes, before it starts.
  const Expr Assumes =
      D.Result.Is == DataRegion::Kind::Own ? D.Index.R.Assumes : 1;
  if (D.Run.First == D.Index.R.Body->Children.front().get())
    require(D.Requires, Assumes);
  else
    D.Result.TestsAtRegionStart = !Assumes.isTrue();
  const std::optional<std::vector<Expr>> Assumptions = D.Analysis.assumptions();
  if (!Assumptions)
    return D.fail(nullptr, "its index arithmetic may wrap around");
  Expr Assumed = 1;
  for (const Expr &Condition : *Assumptions) {
    require(D.Requires, Condition);
    Assumed = both(Assumed, Condition);
  }
  if (const Expr Doubt =
          D.Result.HasData.isTrue()
              ? 0
              : D.S.simplify(negation(Assumed), negation(D.Result.HasData));
      D.Index.isKnownBefore(Doubt, D.Run))
    D.Result.MayUseData = either(D.Result.HasData, Doubt);

  for (const Section &Part : D.Result.Sections)
    for (const Piece &P : Part.Mapped.Pieces)
      if (!canEvaluateFirst(D, P))
        return false;
  Expr Given = D.Result.HasData;
  require(D.Result.Guard, Given);
  for (const Expr &Condition : D.Requires) {
    const Expr Needed = D.S.simplify(Condition, Given);
    if (Needed.isFalse())
      return D.fail(nullptr,
                    "the run-time tests that it needs cannot all hold");
    if (!canEvaluateFirst(D, Needed))
      return false;
    require(D.Result.Guard, Needed);
    // Disjunctions multiply the solver's work and seldom help it.
    for (const Expr &Part : conjuncts(Needed))
      if (Part.atom()->Is == Atom::Kind::NonNegative &&
          conjuncts(Given).size() < 12)
        Given = both(Given, Part);
  }
  // A later test often settles an earlier choice.
  Expr Plain = 1;
  for (const Expr &Test : D.Result.Guard)
    if (!Test.atom() || Test.atom()->Is != Atom::Kind::Or)
      Plain = both(Plain, Test);
  Expr All = 1;
  for (const Expr &Test : D.Result.Guard)
    All = both(All, Test.atom() && Test.atom()->Is == Atom::Kind::Or
                        ? D.S.simplify(Test, Plain)
                        : Test);
  if (All.isFalse())
    return D.fail(nullptr, "its run-time tests contradict each other");
  if (!All.isTrue() && D.S.implies(realisticSizes(D.Kernels), negation(All)) &&
      !D.S.implies(realisticSizes(D.Kernels), negation(D.Result.HasData)))
    return D.fail(nullptr, "its run-time tests would pass only at tiny sizes");
  if (!All.hasUnknown())
    D.Result.Guard = conjuncts(All);
  for (NoAliasCheck &Pair : D.Result.NoAliasChecks) {
    Pair.MayBeSame = D.S.simplify(Pair.MayBeSame, Given);
    // A long condition is hardly ever true, and not worth reading.
    if (Pair.MayBeSame.hasUnknown() || toC(Pair.MayBeSame).size() > 160 ||
        Pair.MayBeSame.anySymbol([&](const Symbol &Sym) {
          return D.Run.contains(Sym.DefinedAt) ||
                 !D.Index.isVisible(*Sym.Var, *D.Run.First);
        }))
      Pair.MayBeSame = 0;
  }
  settleBounds(D, Given);
  for (const Variable &V : D.Index.R.variables())
    if (V.Within && !V.IsObject && D.Index.isVisible(V, *D.Run.First) &&
        !D.Index.changesIn(V, D.Run) &&
        (V.Is != Variable::Kind::Scalar || V.Type.isIntegral()))
      D.Result.Steady.insert(&V);

  for (const Section &A : D.Result.Sections)
    for (const Section &B : D.Result.Sections)
      D.Result.MayOverlap |=
          A.Array->Id < B.Array->Id && mayOverlap(*A.Array, *B.Array) &&
          llvm::none_of(
              D.Result.NoAliasChecks,
              [&](const NoAliasCheck &Pair) {
                return Pair.A == A.Array && Pair.B == B.Array &&
                       Pair.MayBeSame.isFalse();
              });
  return true;
}

} // namespace looplift
