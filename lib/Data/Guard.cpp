// What a data region tests before it starts.
#include "DataRegionBuilder.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool DataRegionBuilder::canEvaluateFirst(const Expr &E) {
  if (E.hasUnknown())
    return fail(nullptr, "a condition on its sizes is too large to test");
  return !E.anySymbol([&](const Symbol &Sym) {
    if (Run.contains(Sym.DefinedAt))
      return !fail(Sym.DefinedAt, quote(Sym.Var->Name) + " changes in it");
    if (!Index.isVisible(*Sym.Var, *Run.First))
      return !fail(nullptr, "its bounds cannot be named outside it");
    return false;
  });
}

void DataRegionBuilder::separate(const Variable &A, const Variable &B,
                                 const Expr &MayBeSame) {
  const auto [First, Second] = std::minmax({&A, &B}, ById());
  for (NoAliasCheck &Old : Result.NoAliasChecks)
    if (Old.A == First && Old.B == Second) {
      Old.MayBeSame = both(Old.MayBeSame, MayBeSame);
      return;
    }
  Result.NoAliasChecks.push_back({First, Second, MayBeSame});
}

bool DataRegionBuilder::separateArrays(const Kernel &K) {
  for (const AliasPair &Pair : K.Facts.Aliases)
    if (Pair.Written->Rows && Pair.Other->Rows &&
        &Pair.Written->table() != &Pair.Other->table() &&
        llvm::any_of(
            Pointers.of(Pair.Written->table(), Pair.Other->table(), K.loop()),
            [](const auto &From) { return From.first == From.second; }))
      return fail(&K.loop(), quote(Pair.Written->table().Name) + " and " +
                                 quote(Pair.Other->table().Name) +
                                 " may become one array");
  for (const AliasPair &Pair : K.Facts.Aliases)
    for (const auto &[A, B] :
         Pointers.of(*Pair.Written, *Pair.Other, K.loop())) {
      // Rows are tested as they are listed.
      if (!Result.section(A) || !Result.section(B))
        continue;
      if (A != B && mayOverlap(*A, *B))
        separate(*A, *B, Pair.MayBeSame);
      else if (A == B && Pair.MayBeSame.isFalse())
        return fail(&K.loop(), quote(Pair.Written->Name) + " and " +
                                   quote(Pair.Other->Name) +
                                   " may become one array");
      else if (A == B)
        require(Requires, Pair.MayBeSame);
    }
  return true;
}

/// Kernels get scalars by value, and the analyses take them to change only by
/// name. So no pointer or reference that is written through may lead to one.
void DataRegionBuilder::separateScalars() {
  std::map<const Variable *, bool, ById> Scalars;
  std::set<const Variable *, ById> HostWritten;
  std::set<const Variable *, ById> KernelWritten;
  forEach<Access>(Run, [&](const Stmt &At, const Access &A) {
    const Variable *V = A.At.Var;
    if (!V || V->Rows || V->IsObject || !Index.isVisible(*V, *Run.First))
      return;
    if (A.IsWrite && llvm::any_of(Kernels, [&](const Kernel &K) {
          return K.loop().contains(At);
        }))
      KernelWritten.insert(V);
    if (V->Is == Variable::Kind::Scalar && V->IsExposed && !V->IsConstant &&
        !V->isInLibraryClass())
      Scalars[V] |= A.IsWrite;
    else if (A.IsWrite && A.At.isElement() &&
             V->Is == Variable::Kind::Pointer && V->RowShape.empty() &&
             !V->IsOwnObject && !Result.section(V) && !Pointers.moves(*V))
      HostWritten.insert(V);
  });
  const bool HostWrites = findIn(Run, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    return (At.as<Effect>() && At.as<Effect>()->IsOpaque) ||
           (A && A->IsWrite && !A->At.isVariable() &&
            llvm::none_of(Kernels, [&](const Kernel &K) {
              return K.loop().contains(At);
            }));
  });
  for (const auto &[V, IsWritten] : Scalars) {
    const bool MayBeElement = V->IsReference || V->MayBeInElement ||
                              V->Type.Is == ValueType::Kind::Other;
    for (const Section &Part : Result.Sections) {
      const Variable &Array = *Part.Array;
      // A plain variable is a single element.
      auto IsLong = [&](const Piece &P) {
        return S.implies(P.When, atLeast(P.Touched.length(), 2));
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
        separate(*V, Array, 0);
    }
    for (const Variable *Pointer : HostWritten)
      if (V->Type.isIntegral() && !V->IsReference &&
          V->Type.mayAlias(Pointer->Type))
        separate(*V, *Pointer, 0);
    for (const auto &[Other, OtherIsWritten] : Scalars)
      // Members are read anew for each launch.
      if (V != Other &&
          (V->Within || Other->Within
               ? KernelWritten.contains(V) && mayBeSame(*V, *Other)
               : V->IsReference && (IsWritten || OtherIsWritten) &&
                     V->Type.mayAlias(Other->Type)))
        separate(*V, *Other, 0);
  }
}

/// Origins takes pointer variables to change only by name.
void DataRegionBuilder::separatePointers() {
  std::map<const Variable *, bool, ById> Used;
  forEach<Access>(Run, [&](const Stmt &, const Access &A) {
    const Variable *V = A.At.Var;
    if (V && V->Is == Variable::Kind::Pointer && V->IsExposed &&
        !V->IsRebound && !V->Rows && Index.isVisible(*V, *Run.First))
      Used[V] |= A.IsWrite && A.At.isVariable();
  });
  for (const auto &[A, WritesA] : Used)
    for (const auto &[B, WritesB] : Used)
      if (A->Id < B->Id && (WritesA || WritesB) && mayBeSame(*A, *B))
        Result.Distinct.emplace_back(A, B);
}

void DataRegionBuilder::settleBounds(const Expr &Given) {
  for (Section &Part : Result.Sections) {
    Footprint Simpler;
    for (Piece P : Part.Mapped.Pieces) {
      P.When = S.simplify(P.When, Given);
      P.Touched = {S.reduce(P.Touched.First, both(Given, P.When)),
                   S.reduce(P.Touched.Last, both(Given, P.When))};
      Simpler.add(P, S, Given);
    }
    Part.Mapped.Pieces = Simpler.Pieces;
    const Piece &Only = Simpler.Pieces.front();
    if (Simpler.Pieces.size() == 1 && Only.When.isTrue() && !Part.Doubt &&
        Index.isStableIn(Only.Touched.First, Run) &&
        Index.isStableIn(Only.Touched.Last, Run) &&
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
Expr DataRegionBuilder::whenReached(const Stmt &At) const {
  Expr Result = 1;
  for (const Stmt *S = &At; Run.contains(S->Parent); S = S->Parent)
    if (const Branch *B = S->Parent->as<Branch>();
        B && withoutAssumptions(B->Condition) == B->Condition &&
        Index.isStableIn(B->Condition, Run) &&
        !B->Condition.anySymbol(
            [&](const Symbol &Sym) { return Run.contains(Sym.DefinedAt); }))
      Result =
          both(Result, S == &S->Parent->thenBranch() ? B->Condition
                                                     : negation(B->Condition));
  return Result;
}

bool DataRegionBuilder::findGuard() {
  for (const Kernel &K : Kernels) {
    for (const Expr &Condition : K.Facts.Requires)
      require(Requires, either(negation(whenReached(K.loop())), Condition));
    if (!separateArrays(K))
      return false;
    // The host works out how many iterations there are, from its own memory.
    for (const Stmt *L : K.Nest) {
      const InductionInfo &C = *L->counting();
      for (const Expr &Bound : {C.Start, C.Limit, C.Stride, K.Facts.LaunchIf})
        if (Bound.anySymbol([&](const Symbol &Sym) {
              return Sym.Var->LoadedFrom && Run.contains(Sym.DefinedAt) &&
                     !fail(Sym.DefinedAt,
                           quote(Sym.Var->Name) + " changes in it");
            }))
          return false;
    }
  }
  separateScalars();
  separatePointers();
  // A data manager tests what the region assumes, before it starts.
  const Expr Assumes = Result.Is == DataRegion::Kind::Own ? Index.R.Assumes : 1;
  if (Run.First == Index.R.Body->Children.front().get())
    require(Requires, Assumes);
  else
    Result.TestsAtRegionStart = !Assumes.isTrue();
  const std::optional<std::vector<Expr>> Assumptions = Analysis.assumptions();
  if (!Assumptions)
    return fail(nullptr, "its index arithmetic may wrap around");
  for (const Expr &Condition : *Assumptions)
    require(Requires, Condition);

  for (const Section &Part : Result.Sections)
    for (const Piece &P : Part.Mapped.Pieces)
      if (!canEvaluateFirst(P.When) || !canEvaluateFirst(P.Touched.First) ||
          !canEvaluateFirst(P.Touched.Last))
        return false;
  Expr Given = Result.HasData;
  require(Result.Guard, Given);
  for (const Expr &Condition : Requires) {
    const Expr Needed = S.simplify(Condition, Given);
    if (Needed.isFalse())
      return fail(nullptr, "the run-time tests that it needs cannot all hold");
    if (!canEvaluateFirst(Needed))
      return false;
    require(Result.Guard, Needed);
    // Disjunctions multiply the solver's work and seldom help it.
    for (const Expr &Part : conjuncts(Needed))
      if (Part.atom()->Is == Atom::Kind::NonNegative &&
          conjuncts(Given).size() < 12)
        Given = both(Given, Part);
  }
  // A later test often settles an earlier choice.
  Expr Plain = 1;
  for (const Expr &Test : Result.Guard)
    if (!Test.atom() || Test.atom()->Is != Atom::Kind::Or)
      Plain = both(Plain, Test);
  Expr All = 1;
  for (const Expr &Test : Result.Guard)
    All = both(All, Test.atom() && Test.atom()->Is == Atom::Kind::Or
                        ? S.simplify(Test, Plain)
                        : Test);
  if (All.isFalse())
    return fail(nullptr, "its run-time tests contradict each other");
  if (!All.isTrue() && S.implies(realisticSizes(Kernels), negation(All)) &&
      !S.implies(realisticSizes(Kernels), negation(Result.HasData)))
    return fail(nullptr, "its run-time tests would pass only at tiny sizes");
  if (!All.hasUnknown())
    Result.Guard = conjuncts(All);
  for (NoAliasCheck &Pair : Result.NoAliasChecks) {
    Pair.MayBeSame = S.simplify(Pair.MayBeSame, Given);
    // A long condition is hardly ever true, and not worth reading.
    if (Pair.MayBeSame.hasUnknown() || toC(Pair.MayBeSame).size() > 160 ||
        Pair.MayBeSame.anySymbol([&](const Symbol &Sym) {
          return Run.contains(Sym.DefinedAt) ||
                 !Index.isVisible(*Sym.Var, *Run.First);
        }))
      Pair.MayBeSame = 0;
  }
  settleBounds(Given);
  for (const Variable &V : Index.R.variables())
    if (V.Within && !V.IsObject && Index.isVisible(V, *Run.First) &&
        !Index.changesIn(V, Run) &&
        (V.Is != Variable::Kind::Scalar || V.Type.isIntegral()))
      Result.Steady.insert(&V);

  for (const Section &A : Result.Sections)
    for (const Section &B : Result.Sections)
      Result.MayOverlap |=
          A.Array->Id < B.Array->Id && mayOverlap(*A.Array, *B.Array) &&
          llvm::none_of(
              Result.NoAliasChecks,
              [&](const NoAliasCheck &Pair) {
                return Pair.A == A.Array && Pair.B == B.Array &&
                       Pair.MayBeSame.isFalse();
              });
  return true;
}

} // namespace looplift
